/* The whole portability layer of the headers in this folder, which are both C11 and CUDA. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define KERNEL_FN static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(QUICK_TO_COMPILE)
#define KERNEL_FN static inline /* inlining all of the loops takes minutes */
#else
#define KERNEL_FN static inline __attribute__((always_inline))
#endif

/* Of a C++ class. */
#ifdef __CUDACC__
#define KERNEL_MEMBER __host__ __device__ __forceinline__
#else
#define KERNEL_MEMBER
#endif

#if defined(__CUDA_ARCH__) && REAL_BITS == 48
#define UNROLL _Pragma("unroll 1") /* a two-float step is long enough by itself */
#define UNROLL_ON_GPU UNROLL
#elif defined(__CUDA_ARCH__)
#define UNROLL _Pragma("unroll")
#define UNROLL_ON_GPU UNROLL
#elif defined(__CUDACC__)
#define UNROLL
#define UNROLL_ON_GPU
#else
#define UNROLL _Pragma("GCC unroll 16")
#define UNROLL_ON_GPU
#endif

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Of an angle in turns. Before CUDA 13, sinf and cosf reduce large angles in doubles. */
#ifdef __CUDA_ARCH__
#define SIN_TURNS(turns) sinpif(2 * (turns))
#define COS_TURNS(turns) cospif(2 * (turns))
#else
#define SIN_TURNS(turns) sinf((turns) * (float)(2 * M_PI))
#define COS_TURNS(turns) cosf((turns) * (float)(2 * M_PI))
#endif
