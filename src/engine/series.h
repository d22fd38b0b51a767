/* Finds how far a polynomial can stand in for the first steps of every sample. See
 * docs/deep-zoom.md. */
#pragma once

#include "kernel/job.h"
#include "orbit/wide.h"

#define SERIES_MOST_STEPS 16384

/* For a job that has been placed. `reference` is points 0 to `length` of the orbit on which
 * perturbed samples start. The result is the same for every band and pass of a lattice. */
Series series_find(const Job *job, const WideComplex *reference, uint32_t length);
