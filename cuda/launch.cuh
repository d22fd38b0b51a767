/* Describes the two kinds of kernel to stage_run.cu. Included after the headers of kernel/walk, in
 * their namespace. */
#pragma once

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

template <typename Walker, typename Formula = AnyMap>
WalkKernel tiled()
{
    return describe<tiled_kernel<Walker, Formula>, TILED_THREADS, TiledSlots<Walker>>();
}

template <typename Rules>
const WalkKernel *packed()
{
    static const WalkKernel kernel = describe<packed_kernel<Rules>, Rules::THREADS, Queue<Rules>>();
    return &kernel;
}
