/* The whole portability layer of the headers in this folder, which are both C11 and CUDA. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define KERNEL_FN static __host__ __device__ __forceinline__
#else
#define KERNEL_FN static inline __attribute__((always_inline))
#endif
