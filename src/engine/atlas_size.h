/* Whether a job's strays are worth an atlas, and how large a one. */
#pragma once

#include "kernel/job.h"

/* For Job.atlas_rings. It is the same for every band of a lattice. */
uint32_t atlas_rings_for(const Job *job);
