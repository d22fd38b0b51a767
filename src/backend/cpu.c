#include "backend/cpu.h"

#include "backend/cpu_kernels.h"
#include "backend/cpu_pieces.h"
#include "base/large_memory.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

#define ADD_BLOCK 65536 /* long beside the cost of taking a task */

static int cpu_count(Error *err)
{
    (void)err;
    return 1;
}

static const CpuKernels *choose_kernels(const DeviceDesc *desc, Error *err)
{
    if (desc->baseline)
        return &cpu_baseline_kernels;
    for (const CpuKernels *kernels = cpu_kernel_sets; kernels->name; kernels++)
        if (kernels->usable() &&
            (!desc->instructions || !strcmp(desc->instructions, kernels->name)))
            return kernels;
    error_set(err, ERROR_DEVICE, "this CPU does not have %s", desc->instructions);
    return NULL;
}

static Device *cpu_open(const DeviceDesc *desc, Error *err)
{
    const CpuKernels *kernels = choose_kernels(desc, err);
    Pool *pool = kernels ? pool_create(desc->threads, err) : NULL;
    if (!pool)
        return NULL;
    CpuDevice *device = memory_zeroed(1, sizeof *device);
    *device = (CpuDevice){{.backend = &cpu_backend, .fast_doubles = true}, pool, kernels};
    int threads = pool_threads(pool);
    snprintf(device->base.name, sizeof device->base.name, "CPU (%s, %d thread%s)", kernels->name,
             threads, threads == 1 ? "" : "s");
    return &device->base;
}

static Device *cpu_open_sibling(Device *device, Error *err)
{
    Pool *pool = pool_create(1, err);
    if (!pool)
        return NULL;
    CpuDevice *sibling = memory_zeroed(1, sizeof *sibling);
    *sibling = *(CpuDevice *)device;
    sibling->pool = pool;
    return &sibling->base;
}

static void cpu_close(Device *device)
{
    pool_destroy(cpu_pool(device));
    free(device);
}

static void *cpu_allocate(Device *device, size_t bytes, Error *err)
{
    (void)device;
    void *memory = memory_large(bytes);
    if (!memory)
        error_set(err, ERROR_FAILED, "out of memory: %zu MiB more are needed", (bytes >> 20) + 1);
    return memory;
}

static void cpu_release(Device *device, void *memory)
{
    (void)device;
    free(memory);
}

static bool cpu_copy(Device *device, void *to, const void *from, size_t bytes, Error *err)
{
    (void)device;
    (void)err;
    memcpy(to, from, bytes);
    return true;
}

static bool cpu_finish(Device *device, Error *err)
{
    (void)device;
    (void)err;
    return true;
}

typedef struct {
    const int *a, *b;
    int *sum;
    size_t count;
} Addition;

static void add_block(void *context, int block)
{
    const Addition *addition = context;
    size_t first = (size_t)block * ADD_BLOCK;
    for (size_t i = first; i < first + ADD_BLOCK && i < addition->count; i++)
        addition->sum[i] = addition->a[i] + addition->b[i];
}

static bool cpu_add(Device *device, const int *a, const int *b, int *sum, size_t count, Error *err)
{
    (void)err;
    int blocks = (int)((count + ADD_BLOCK - 1) / ADD_BLOCK);
    pool_run(cpu_pool(device), blocks, add_block, &(Addition){a, b, sum, count});
    return true;
}

const Backend cpu_backend = {
    .name = "cpu",
    .count = cpu_count,
    .open = cpu_open,
    .open_sibling = cpu_open_sibling,
    .close = cpu_close,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .upload = cpu_copy,
    .download = cpu_copy,
    .finish = cpu_finish,
    .add = cpu_add,
    .iterate = &cpu_iterate_ops,
    .paint = &cpu_paint_ops,
    .resample = &cpu_resample_ops,
    .pieces = &cpu_piece_ops,
};
