/* The pixel loops on a GPU, for the REAL_BITS of the file that includes this. The grid is just
 * large enough to fill the device. A thread walks one sample at a time, and its warp takes another
 * tile when all of its threads are done. */
#pragma once

#include "iterate.cuh"

/* The types of kernel/walk have the same names at both widths. */
namespace
{

#include "kernel/walk/walk.h"

constexpr unsigned WHOLE_WARP = 0xFFFFFFFF;

struct Slot {
    Walk walk;
    WalkState state;
};

/* The slots are followed by a flag for each warp: whether it left walks in them. */
__device__ bool *holding_flag(const Pass &pass, unsigned thread)
{
    Slot *end = static_cast<Slot *>(pass.slots) + gridDim.x * blockDim.x;
    return reinterpret_cast<bool *>(end) + thread / WARP;
}

__device__ unsigned draw_tile(const Pass &pass, unsigned thread)
{
    unsigned counter = blockIdx.x % COUNTERS;
    unsigned ticket = 0;
    if (thread % WARP == 0)
        ticket = atomicAdd(&pass.counters[counter].tickets, 1);
    return __shfl_sync(WHOLE_WARP, ticket, 0) * COUNTERS + counter;
}

/* The slowest tiles tend to be near the middle of a view, and should not be the last to start. A
 * counter's tiles alternate between the two sides, in case one side is slower. */
__device__ unsigned from_the_middle(unsigned turn, unsigned tiles)
{
    unsigned side = (turn ^ turn / COUNTERS) % 2;
    return tiles / 2 + (side ? ~(turn / 2) : turn / 2);
}

__device__ bool time_is_up(const Pass &pass, unsigned began)
{
    return __any_sync(WHOLE_WARP, static_cast<unsigned>(clock()) - began >= pass.cycles);
}

template <Shape SHAPE, bool PERTURBED, bool DETAILS>
__global__ void __launch_bounds__(WALK_BLOCK) walk_kernel(const Task task, const Pass pass)
{
    const Variant variant = {SHAPE, PERTURBED, DETAILS};
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    const auto began = static_cast<unsigned>(clock());
    if (thread < COUNTERS)
        pass.spare_counters[thread].tickets = 0;

    Slot *slot = static_cast<Slot *>(pass.slots) + thread;
    Walk walk;
    WalkState state = WALK_DONE;
    bool holding = pass.resuming && *holding_flag(pass, thread);
    if (holding) {
        walk_copy(&walk, &slot->walk, variant);
        state = slot->state;
    }
    bool exhausted = false;
    do {
        if (!holding) {
            unsigned tile = draw_tile(pass, thread);
            exhausted = tile >= pass.tiles;
            if (exhausted)
                break;
            walk_start(&walk, &task, variant,
                       from_the_middle(tile, pass.tiles) * WARP + thread % WARP);
            state = WALK_MORE;
        }
        if (state == WALK_MORE)
            state = walk_advance(&walk, &task, variant);
        holding = __any_sync(WHOLE_WARP, state != WALK_DONE);
        if (!holding)
            walk_finish(&walk, &task, variant);
    } while (!(PERTURBED && __any_sync(WHOLE_WARP, state == WALK_STARVED)) &&
             !time_is_up(pass, began));

    if (holding) {
        walk_copy(&slot->walk, &walk, variant);
        slot->state = state;
    }
    if (state == WALK_STARVED)
        pass.report->starved = 1;
    if (thread % WARP != 0)
        return;
    *holding_flag(pass, thread) = holding;
    if (!exhausted) {
        pass.report->unfinished = 1;
        pass.report->tile = pass.counters[blockIdx.x % COUNTERS].tickets * COUNTERS;
    }
}

const void *function_for(const Job *job)
{
#define NAME_KERNEL(shape, perturbed, details) walk_kernel<shape, (perturbed) != 0, (details) != 0>,
    void (*const kernels[])(Task, Pass) = {EACH_VARIANT(NAME_KERNEL)};
    return reinterpret_cast<const void *>(kernels[variant_number(job)]);
}

cudaError_t launch(const Job *job, Pass pass, unsigned blocks, cudaStream_t stream)
{
    Task task = task_of(job);
    void *arguments[] = {&task, &pass};
    return cudaLaunchKernel(function_for(job), blocks, WALK_BLOCK, arguments, 0, stream);
}

constexpr WalkKernels KERNELS = {sizeof(Slot) + sizeof(bool), function_for, launch};

} // namespace
