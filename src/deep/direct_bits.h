/* Whether a typed formula can be iterated directly. */
#pragma once

#include "deep/model.h"
#include "kernel/job.h"

/* The bits of mantissa that direct iteration would need, judged by the first steps of a few of the
 * job's samples in doubles. The job is placed as direct. */
double direct_bits_needed(const Model *model, const Job *job);
