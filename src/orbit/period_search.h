/* The nucleus of lowest period in a part of the screen, by branch and bound over cells. */
#pragma once

#include "orbit/nucleus_shot.h"

/* The highest limit for period_search, whose counts have 32 bits. Memory may lower it. */
#define MOST_PERIOD 2000000000

typedef struct {
    const Scene *scene;
    Offset middle, half_size; /* the box that is searched */
    bool round;               /* only the disc within it counts */
    uint64_t limit;           /* the highest period that is sought */
    Crew *crew;               /* may be NULL */
} PeriodSearchDesc;

typedef struct {
    Nucleus nucleus; /* its period is 0 if none was found */
    bool proved;     /* there is no lower period, or none at all */
    /* Otherwise, the box is proved to hold no period below this. */
    uint64_t least_period;
} LowestPeriod;

/* The work is bounded by a constant plus a multiple of the longest orbit followed. Finding nothing
 * is no failure. The caller clears `lowest->nucleus.c` in any case. */
bool period_search(const PeriodSearchDesc *desc, const Monitor *monitor, LowestPeriod *lowest,
                   Error *err);
