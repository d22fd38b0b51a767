/* The pixel loops on a GPU, for the REAL_BITS of the file that includes this. A grid is just large
 * enough to fill the device, and a thread walks one sample at a time. */
#pragma once

#include "tiles.cuh"

/* The types of kernel/walk have the same names at both widths. */
namespace
{

#include "kernel/walk/walk.h"
#include "sample.cuh"
#include "walk_packed.cuh"
#include "walk_tiled.cuh"

template <void (*FUNCTION)(KernelParams, Pass), unsigned THREADS>
cudaError_t launch(const Job *job, Pass pass, unsigned blocks, cudaStream_t stream)
{
    KernelParams params = kernel_params(job);
    void *arguments[] = {&params, &pass};
    return cudaLaunchKernel(reinterpret_cast<const void *>(FUNCTION), blocks, THREADS, arguments, 0,
                            stream);
}

template <void (*FUNCTION)(KernelParams, Pass), unsigned THREADS, typename Slots>
WalkKernel describe()
{
    return {reinterpret_cast<const void *>(FUNCTION), THREADS, sizeof(Slots),
            launch<FUNCTION, THREADS>};
}

template <Shape SHAPE>
WalkKernel packed()
{
    return describe<packed_kernel<SHAPE>, PACKED_THREADS, Queue>();
}

const WalkKernel *kernel_for(const Job *job)
{
    static const WalkKernel packed_kernels[] = {packed<SHAPE_QUADRATIC>(), packed<SHAPE_POWER>(),
                                                packed<SHAPE_FOLDED>()};
    if (!job->perturbed && !job->detail.wanted && job_may_overshoot(job))
        return &packed_kernels[map_shape(job->map)];
    static const WalkKernel tail_kernels[] = {
        describe<tiled_kernel<SHAPE_QUADRATIC, true, true, true>, TILED_THREADS, TiledSlots>(),
        describe<tiled_kernel<SHAPE_QUADRATIC, true, false, true>, TILED_THREADS, TiledSlots>()};
    if (job->table.tail)
        return &tail_kernels[tail_is_usual(job)];
#define DESCRIBE(shape, perturbed, details)                                                        \
    describe<tiled_kernel<shape, (perturbed) != 0, (details) != 0>, TILED_THREADS, TiledSlots>(),
    static const WalkKernel tiled_kernels[] = {EACH_VARIANT(DESCRIBE)};
    return &tiled_kernels[variant_number(job)];
}

} // namespace
