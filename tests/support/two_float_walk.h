/* A GPU's two-float loops, compiled for the host so that they are tested without a GPU. */
#pragma once

#include "kernel/job.h"

/* Fills the job's Field, in the host's memory. False if a sample outran the table. */
bool two_float_walk(const Job *job);
