/* The automatic iteration limit. It is found by sampling a probe in rounds, each to a higher limit,
 * until so few samples escape late that the rest may be drawn as inside. Pure functions. */
#pragma once

#include "kernel/field.h"

#define LIMIT_FLOOR 1024

typedef struct {
    uint64_t round;   /* the limit of the round that is to be sampled */
    uint64_t covered; /* every sample has been followed at least this far */
    /* Where the tail of the counts says nothing, a few samples go ahead to see if any escape. */
    bool scouting;
    uint64_t reach, blind_reach; /* how far they go if some samples have escaped, and if none has */
    uint64_t verdict;            /* 0 until the search has ended */
    uint64_t fallback;           /* the verdict if nothing escapes */
} LimitSearch;

/* A thorough search, whose verdict depends on the view alone. */
LimitSearch limit_search(double log2_zoom);
/* A quick one, for a view near another that had the limit `previous`. */
LimitSearch limit_search_from(uint64_t previous);

/* Takes the counts after a round. Returns true if another is needed, and marks its samples. */
bool limit_next_round(LimitSearch *search, const Count *counts, uint8_t *marks, size_t count);

/* The limit to use in motion. It rises at once but falls slowly, so that it cannot flicker. */
uint64_t limit_follow(uint64_t previous, uint64_t verdict);
