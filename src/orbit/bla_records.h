/* Rounds one share of a BlaTree, and of its orbit, into a table's records. */
#pragma once

#include "orbit/bla_chunk.h"
#include "orbit/bla_tree.h"

/* The table's BLA 0. */
void put_single_step(const Chunk *chunk, Map map);

/* Those that begin where this leaf does, from `index` on, with their radii `shrink` bits less.
 * Returns how many there are. */
uint32_t put_blas(const Chunk *chunk, size_t index, const BlaNode *leaf, bool folds, double shrink);

/* `first` counts the records that come before the share's. */
void put_share(Chunk chunk, const BlaTree *tree, int share, RecordCounts first, DetailSpec detail);
