/* Chooses the waypoints and the shortest BLAs of one share of a long orbit's tail. */
#pragma once

#include "orbit/bla_node.h"

/* Threads compress so many steps at a time, each beginning at a waypoint. */
#define TAIL_SHARE_STEPS 8192U

typedef struct {
    uint32_t waypoint_count, leaf_count;
    uint32_t waypoints[TAIL_SHARE_STEPS]; /* their steps; the share's end is not among them */
    BlaNode leaves[TAIL_SHARE_STEPS];     /* whose starts and lengths count waypoints */
} TailShare;

/* The source's point 0 is that of step `first` in the whole orbit. */
void tail_share_compress(TailShare *share, const BlaSource *source, uint64_t first);
