/* The last resort: each sample iterated by itself, in as many digits as it turns out to need. */
#pragma once

#include "base/monitor.h"
#include "deep/model.h"
#include "kernel/job.h"
#include "orbit/mp_complex.h"

typedef struct {
    const Model *model;
    const MpComplex *centre;
    mpfr_prec_t precision; /* to begin with */
    Job job;               /* placed as perturbed, from the centre; its field is on the host */
    int threads;
} LongSamples;

/* Computes the samples whose count is COUNT_LOST. */
bool long_samples_run(const LongSamples *samples, const Monitor *monitor, Error *err);
