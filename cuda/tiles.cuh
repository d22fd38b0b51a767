/* How the walk kernels share out the tiles of a job, and know when to stop. */
#pragma once

#include "iterate.cuh"

constexpr unsigned WHOLE_WARP = 0xFFFFFFFF;

static __device__ unsigned warp_counter()
{
    return (blockIdx.x * blockDim.x + threadIdx.x) / WARP % COUNTERS;
}

/* Every kernel begins with this. Returns the time. */
static __device__ unsigned pass_enter(const Pass &pass)
{
    if (blockIdx.x == 0 && threadIdx.x < COUNTERS)
        pass.spare_counters[threadIdx.x].tickets = 0;
    return static_cast<unsigned>(clock());
}

static __device__ bool pass_is_over(const Pass &pass, unsigned began)
{
    return static_cast<unsigned>(clock()) - began >= pass.cycles;
}

/* Called by one thread of those that stop with work left. */
static __device__ void pass_report_unfinished(const Pass &pass)
{
    pass.report->unfinished = 1;
    pass.report->tile = pass.counters[warp_counter()].tickets * COUNTERS;
}

/* Called by a whole warp. Returns false if there is none left. */
static __device__ bool pass_draw_tile(const Pass &pass, unsigned *tile)
{
    unsigned counter = warp_counter();
    unsigned ticket = 0;
    if (threadIdx.x % WARP == 0)
        ticket = atomicAdd(&pass.counters[counter].tickets, 1);
    ticket = __shfl_sync(WHOLE_WARP, ticket, 0);
    /* The slowest tiles tend to be near the middle of a view, and should not be the last to start.
     * A counter's tiles alternate between the two sides, in case one side is slower. */
    unsigned turn = ticket * COUNTERS + counter;
    *tile = pass.tiles / 2 + ((ticket ^ counter) % 2 ? ~(turn / 2) : turn / 2);
    /* Over the slices of a long job, unused tickets would wrap the counter round. */
    if (turn >= pass.tiles && pass.resuming && threadIdx.x % WARP == 0)
        atomicSub(&pass.counters[counter].tickets, 1);
    return turn < pass.tiles;
}
