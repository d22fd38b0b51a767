/* The CPU back end. Its device memory is ordinary memory. */
#pragma once

#include "backend/backend.h"
#include "base/pool.h"

typedef struct CpuKernels CpuKernels; /* backend/cpu_kernels.h */

typedef struct {
    Device base;
    Pool *pool;
    const CpuKernels *kernels;
} CpuDevice;

extern const Backend cpu_backend;
extern const IterateOps cpu_iterate_ops;
extern const PaintOps cpu_paint_ops;
extern const ResampleOps cpu_resample_ops;

static inline Pool *cpu_pool(Device *device)
{
    return ((CpuDevice *)device)->pool;
}
