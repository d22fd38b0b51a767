#include "backend/cpu.h"
#include "backend/resample.h"

static void blend_row(void *context, int y)
{
    /* A private copy, which the compiler knows that the stores cannot change. */
    Resampling job = *(const Resampling *)context;
    for (int x = 0; x < job.width; x++)
        resample_pixel(&job, x, y);
}

static bool blend(Device *device, const Resampling *job, Error *err)
{
    (void)err;
    Resampling shared = *job;
    pool_run(cpu_pool(device), job->height, blend_row, &shared);
    return true;
}

const ResampleOps cpu_resample_ops = {.blend = blend};
