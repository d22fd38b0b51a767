#define REAL_BITS 32
#include "walk.cuh"

const WalkKernel *walk_kernel_32(const Job *job)
{
    return kernel_for(job);
}
