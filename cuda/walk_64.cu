#define REAL_BITS 64
#include "walk.cuh"

const WalkKernel *walk_kernel_64(const Job *job)
{
    return kernel_for(job);
}
