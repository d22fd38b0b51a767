/* Rounds one share of a BlaTree, and of its orbit, into a table's records. */
#pragma once

#include "orbit/bla_chunk.h"
#include "orbit/bla_tree.h"

/* The table's BLA 0. */
void put_single_step(const Chunk *chunk, Map map);

/* `first` counts the records that come before the share's. */
void put_share(Chunk chunk, const BlaTree *tree, int share, RecordCounts first, DetailSpec detail);
