#define REAL_BITS 48
#include "walk.cuh"

const WalkKernel *walk_kernel_48(const Job *job)
{
    return kernel_for(job);
}
