/* The kernel for perturbed samples, and for any that must be tested at every step. Neighbours read
 * the same parts of the table, so a warp keeps to one tile until all of its threads are done.
 * Included by walk.cuh. */
#pragma once

/* Small blocks fit more closely into the registers of a multiprocessor. */
constexpr unsigned TILED_THREADS = 128;

/* What a block leaves for the next slice. */
struct TiledSlots {
    Walk walks[TILED_THREADS];
    WalkState states[TILED_THREADS];
    bool holding[TILED_THREADS / WARP]; /* whether the warp has left any */
};

template <Shape SHAPE, bool PERTURBED, bool DETAILS, bool TAIL = false>
__global__ void __launch_bounds__(TILED_THREADS)
    tiled_kernel(const KernelParams params, const Pass pass)
{
    const Variant variant = TAIL ? tail_variant(!DETAILS, params.map, params.detail)
                                 : Variant{SHAPE, PERTURBED, DETAILS, false};
    const unsigned began = pass_enter(pass);
    TiledSlots *slots = static_cast<TiledSlots *>(pass.slots) + blockIdx.x;
    Walk walk;
    WalkState state = WALK_DONE;
    bool holding = pass.resuming && slots->holding[threadIdx.x / WARP];
    if (holding) {
        walk_copy(&walk, &slots->walks[threadIdx.x], variant);
        state = slots->states[threadIdx.x];
    }
    bool exhausted = false;
    do {
        if (!holding) {
            unsigned tile;
            exhausted = !pass_draw_tile(pass, &tile);
            if (exhausted)
                break;
            walk_start(&walk, &params, variant, tile * WARP + threadIdx.x % WARP);
            state = WALK_MORE;
        }
        if (state == WALK_MORE)
            state = walk_advance(&walk, &params, variant);
        holding = __any_sync(WHOLE_WARP, state != WALK_DONE);
        if (!holding)
            walk_finish(&walk, &params, variant);
    } while (!__any_sync(WHOLE_WARP, state == WALK_STARVED || pass_is_over(pass, began)));

    if (holding) {
        walk_copy(&slots->walks[threadIdx.x], &walk, variant);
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
