/* Works out each point's SafeRange from the SAFE_STEPS points that begin there. */
#pragma once

#include "kernel/bla_table.h"

/* A safe offset stays below this share of |Z|, so that little cancels in Z + d. */
#define SAFE_SHARE 0.25F

/* Ranges are found for so many points at once, which fit the nearest cache. */
#define SAFE_RUN 256
#define SAFE_RUN_INPUTS (SAFE_RUN + SAFE_STEPS)

/* A run of points, and those that follow it. */
typedef struct {
    float norms[SAFE_RUN_INPUTS];  /* |Z|^2, or 0 where no untested stretch may pass */
    float leasts[SAFE_RUN_INPUTS]; /* that an offset may be after the step; at most 1 */
} SafeRun;

void safe_ranges(const SafeRun *run, int power, float escape_radius, SafeRange ranges[SAFE_RUN]);
