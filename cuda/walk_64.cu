#define REAL_BITS 64
#include "walk.cuh"

const WalkKernels walk_kernels_64 = KERNELS;
