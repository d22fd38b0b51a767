/* The kernel for perturbed samples, for any that must be tested at every step, and for squares.
 * Neighbours read the same parts of the table, so a warp keeps to one tile until all of its threads
 * are done. A Walker starts, advances, finishes and copies a thread's State. */
#pragma once

#include "constant_map.cuh"

/* Small blocks fit more closely into the registers of a multiprocessor. */
constexpr unsigned TILED_THREADS = 128;

/* What a block leaves for the next slice. */
template <typename Walker>
struct TiledSlots {
    typename Walker::State walks[TILED_THREADS];
    WalkState states[TILED_THREADS];
    bool holding[TILED_THREADS / WARP]; /* whether the warp has left any */
};

template <typename Walker, typename Formula>
__global__ void __launch_bounds__(TILED_THREADS)
    tiled_kernel(const KernelParams any_map, const Pass pass)
{
    const KernelParams params = Formula::fix(any_map);
    const unsigned began = pass_enter(pass);
    auto *slots = static_cast<TiledSlots<Walker> *>(pass.slots) + blockIdx.x;
    typename Walker::State walk;
    WalkState state = WALK_DONE;
    bool holding = pass.resuming && slots->holding[threadIdx.x / WARP];
    if (holding) {
        Walker::copy(&walk, &slots->walks[threadIdx.x]);
        state = slots->states[threadIdx.x];
    }
    bool exhausted = false;
    do {
        if (!holding) {
            unsigned tile;
            exhausted = !pass_draw_tile(pass, &tile);
            if (exhausted)
                break;
            Walker::start(&walk, params, tile * WARP + threadIdx.x % WARP);
            state = WALK_MORE;
        }
        if (state == WALK_MORE)
            state = Walker::advance(&walk, params);
        holding = __any_sync(WHOLE_WARP, state != WALK_DONE);
        if (!holding)
            Walker::finish(&walk, params);
    } while (!__any_sync(WHOLE_WARP, state == WALK_STARVED || pass_is_over(pass, began)));

    if (holding) {
        Walker::copy(&slots->walks[threadIdx.x], &walk);
        slots->states[threadIdx.x] = state;
    }
    if (state == WALK_STARVED)
        pass.report->starved = 1;
    if (threadIdx.x % WARP != 0)
        return;
    slots->holding[threadIdx.x / WARP] = holding;
    if (!exhausted)
        pass_report_unfinished(pass);
}
