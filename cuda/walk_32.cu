#define REAL_BITS 32
#include "walk.cuh"

const WalkKernels walk_kernels_32 = KERNELS;
