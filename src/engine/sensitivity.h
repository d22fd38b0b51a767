/* What rounding does to the orbit of 0, found by following it in doubles. */
#pragma once

#include "kernel/job.h"

typedef struct {
    /* log2 of how far c can move before the orbit's count changes by about 1. */
    double margin;
    /* log2 of what an error in c comes to, beside the same error made in the first step alone. */
    double amplification;
    /* It creeps past a nearly parabolic cycle, in steps too short for a float to tell apart, and
     * may then escape. */
    bool creeps;
} Sensitivity;

Sensitivity orbit_sensitivity(Map map, Point parameter, uint64_t limit);
