/* The pixel loops on a GPU, for the REAL_BITS of the file that includes this. A grid is just large
 * enough to fill the device, and a thread walks one sample at a time. */
#pragma once

#include "tiles.cuh"

/* The types of kernel/walk have the same names at both widths. */
namespace
{

#include "kernel/walk/walk.h"
#include "launch.cuh"
#include "sample.cuh"

template <Shape SHAPE, bool PERTURBED, bool DETAILS, bool TAIL = false>
struct SampleWalker {
    using State = Walk;

    static __device__ Variant variant(const KernelParams &params)
    {
        return TAIL ? tail_variant(!DETAILS, params.map, params.detail)
                    : Variant{SHAPE, PERTURBED, DETAILS, false};
    }
    static __device__ void start(Walk *walk, const KernelParams &params, unsigned number)
    {
        walk_start(walk, &params, variant(params), number);
    }
    static __device__ WalkState advance(Walk *walk, const KernelParams &params)
    {
        return walk_advance(walk, &params, variant(params));
    }
    static __device__ void finish(Walk *walk, const KernelParams &params)
    {
        walk_finish(walk, &params, variant(params));
    }
    static __device__ void copy(Walk *to, const Walk *from)
    {
        walk_copy(to, from, {SHAPE, PERTURBED, DETAILS, TAIL});
    }
};

const WalkKernel *kernel_for_any_map(const Job *job)
{
    static const WalkKernel tail_kernels[] = {
        tiled<SampleWalker<SHAPE_QUADRATIC, true, true, true>>(),
        tiled<SampleWalker<SHAPE_QUADRATIC, true, false, true>>()};
    if (job->table.tail)
        return &tail_kernels[tail_is_usual(job)];
#define DESCRIBE(shape, perturbed, details)                                                        \
    tiled<SampleWalker<shape, (perturbed) != 0, (details) != 0>>(),
    static const WalkKernel tiled_kernels[] = {EACH_VARIANT(DESCRIBE)};
    return &tiled_kernels[variant_number(job)];
}

const WalkKernel *kernel_for(const Job *job)
{
    if (job->detail.wanted)
        return kernel_for_any_map(job);
    return kernel_for_map(job->map, [job](auto formula) {
        using Formula = decltype(formula);
        if (!job->perturbed && job_may_overshoot(job))
            return packed<DirectRules<Formula>>();
        /* Other walks gain too little to be worth the time that they take to compile. */
        if constexpr (REAL_BITS == 32 && Formula::SHAPE == SHAPE_FOLDED) {
            static const WalkKernel folded =
                tiled<SampleWalker<SHAPE_FOLDED, true, false>, Formula>();
            if (job->perturbed && !job->table.tail)
                return &folded;
        }
        return kernel_for_any_map(job);
    });
}

} // namespace
