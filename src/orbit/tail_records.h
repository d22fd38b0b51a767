/* Rounds one share of a tail's BlaTree, and of its waypoints, into a table's records. */
#pragma once

#include "kernel/job.h"
#include "orbit/bla_chunk.h"
#include "orbit/bla_tree.h"

/* `first` counts the records that come before the share's. `c` is that of the orbit. */
void put_tail_share(Chunk chunk, const BlaTree *tree, int share, RecordCounts first, TableSpec spec,
                    PlanePoint c);
