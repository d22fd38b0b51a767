#define REAL_BITS 48

extern "C" {
#include "support/two_float_walk.h"
}

namespace
{
#include "kernel/walk/walk.h"
}

bool two_float_walk(const Job *job)
{
    const KernelParams params = kernel_params(job);
    const Variant variant = {map_shape(job->map), job->perturbed, job->detail.wanted,
                             job->table.tail != 0};
    for (uint32_t sample = 0; sample < job_sample_count(job); sample++) {
        Walk walk = {};
        walk_start(&walk, &params, variant, sample);
        WalkState state = WALK_MORE;
        while (state == WALK_MORE)
            state = walk_advance(&walk, &params, variant);
        if (state == WALK_STARVED)
            return false;
        walk_finish(&walk, &params, variant);
    }
    return true;
}
