/* The kernel for direct iteration and for strays. Neighbouring samples may differ a hundredfold in
 * their counts, so a warp takes a fresh tile through its first piece only. The samples that outlast
 * it join the block's queue, and go on from there in rounds, packed into full warps. Rules open,
 * advance and close a Sample of their Formula, a ConstantMap. */
#pragma once

#include "constant_map.cuh"

enum class Fate { RUNNING, ESCAPING, INSIDE, UNDECIDED };

/* In pieces. Rounds grow from the Rules' shortest as the last samples thin out, when there is
 * little to gain by packing. */
constexpr unsigned LONGEST_ROUND = 32;

template <typename Rules>
struct Queue {
    /* It is filled until it has a sample for every thread, by when each may bring one more. */
    static constexpr unsigned CAPACITY = 2 * Rules::THREADS;
    typename Rules::Sample samples[CAPACITY];
    unsigned end; /* the number that have ever joined */
};

template <typename Rules>
__device__ void queue_add(Queue<Rules> *queue, const typename Rules::Sample &sample)
{
    queue->samples[atomicAdd(&queue->end, 1) % Queue<Rules>::CAPACITY] = sample;
}

/* Called by a whole block. */
template <typename Rules>
__device__ void queue_copy(Queue<Rules> *to, const Queue<Rules> *from, unsigned first,
                           unsigned count)
{
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < count; i += Rules::THREADS)
        to->samples[i] = from->samples[(first + i) % Queue<Rules>::CAPACITY];
    if (threadIdx.x == 0)
        to->end = count;
}

/* Opens tiles while the queue, which begins at `first`, is short. Returns false if none is left. */
template <typename Rules>
__device__ bool queue_fill(Queue<Rules> *queue, unsigned first, const KernelParams &params,
                           const Pass &pass, unsigned began)
{
    const volatile unsigned *end = &queue->end;
    while (!__any_sync(WHOLE_WARP,
                       mask_or(*end - first >= Rules::THREADS, pass_is_over(pass, began)))) {
        unsigned tile;
        if (!pass_draw_tile(pass, &tile))
            return false;
        typename Rules::Sample sample;
        if (Rules::open(&sample, params, tile))
            queue_add(queue, sample);
    }
    return true;
}

constexpr unsigned NO_SAMPLE = UINT_MAX;

/* Called by a whole block. Which of the `taken` samples from `first` on this thread gets. If there
 * are two kinds, they go to opposite ends of the block, so that one warp at most has both. */
template <typename Rules>
__device__ unsigned queue_deal(const Queue<Rules> *queue, unsigned first, unsigned taken,
                               unsigned (&dealt)[2])
{
    unsigned place = threadIdx.x < taken ? (first + threadIdx.x) % queue->CAPACITY : NO_SAMPLE;
    if constexpr (Rules::TWO_KINDS) {
        __shared__ uint16_t places[Rules::THREADS];
        if (place != NO_SAMPLE) {
            bool second = Rules::is_second_kind(queue->samples[place]);
            unsigned rank = atomicAdd(&dealt[second], 1);
            places[second ? Rules::THREADS - 1 - rank : rank] = place;
        }
        __syncthreads();
        bool idle = threadIdx.x >= dealt[0] && threadIdx.x < Rules::THREADS - dealt[1];
        place = idle ? NO_SAMPLE : places[threadIdx.x];
    }
    return place;
}

template <typename Rules>
__global__ void __launch_bounds__(Rules::THREADS)
    packed_kernel(const KernelParams any_map, const Pass pass)
{
    const KernelParams params = Rules::Formula::fix(any_map);
    const unsigned began = pass_enter(pass);
    __shared__ Queue<Rules> queue;
    __shared__ unsigned dealt[2];
    auto *kept = static_cast<Queue<Rules> *>(pass.slots) + blockIdx.x;
    queue_copy(&queue, kept, 0, pass.resuming ? kept->end : 0);
    Rules::prepare(params);
    __syncthreads();

    unsigned first = 0;
    unsigned waiting = 0;
    bool tiles_left = true;
    for (;;) {
        tiles_left = tiles_left && queue_fill(&queue, first, params, pass, began);
        if (Rules::TWO_KINDS && threadIdx.x < 2)
            dealt[threadIdx.x] = 0;
        __syncthreads();
        waiting = queue.end - first;
        unsigned taken = min(waiting, Rules::THREADS);
        unsigned place = queue_deal(&queue, first, taken, dealt);
        auto sample = queue.samples[place % Queue<Rules>::CAPACITY];
        if (__syncthreads_or(pass_is_over(pass, began)) || !waiting)
            break;
        first += taken;
        if (place == NO_SAMPLE)
            continue;
        auto pieces = static_cast<unsigned>(__fdividef(Rules::THREADS, taken));
        Fate fate =
            Rules::advance(&sample, params, min(max(pieces, Rules::SHORTEST_ROUND), LONGEST_ROUND));
        if (fate == Fate::RUNNING)
            queue_add(&queue, sample);
        else
            Rules::close(&sample, params, fate);
    }
    queue_copy(kept, &queue, first, waiting);
    if ((waiting || tiles_left) && threadIdx.x % WARP == 0)
        pass_report_unfinished(pass);
}
