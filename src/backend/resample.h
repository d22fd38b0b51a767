/* The part of a back end that turns key frames into the frames of a video. */
#pragma once

#include "backend/backend.h"
#include "kernel/resample.h"

struct ResampleOps {
    /* Fills job->pixels. Every pointer in the job is to device memory. */
    bool (*blend)(Device *device, const Resampling *job, Error *err);
};
