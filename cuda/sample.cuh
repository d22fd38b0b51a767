/* One sample in direct iteration, by kernel/walk/direct_rules.h. In a shallow view most
 * samples take only a few steps, so what counts is how little else is done. Included by walk.cuh.
 */
#pragma once

#include "kernel/ends.h"
/* Samples of any age advance by pieces of the same length, so that they can share a warp. */
constexpr int BATCHES = 4; /* the z after each is kept in registers */
constexpr int PIECE = BATCHES * BATCH;

struct DirectSample {
    Pair z, c;
    Pair checkpoint; /* an earlier z, for Brent's cycle detection */
    int64_t steps;
    uint32_t slot; /* in the Field */
};

/* Goes on in strides until z runs away, or for MOST steps. */
template <Shape SHAPE, int MOST>
__device__ void sample_stride(DirectSample *sample, const KernelParams &params)
{
    int steps = 0;
    UNROLL
    for (; steps < MOST && has_stayed(sample->z); steps += stride_length(SHAPE))
        sample->z = direct_stride(params.map, SHAPE, sample->z, sample->c);
    sample->steps += steps;
}

/* For a sample that has run away. */
__device__ Count sample_count(const DirectSample &sample, const KernelParams &params)
{
    Real remainder = escape_remainder(&params, escape_log_log(sample.z));
    Count count = sample.steps * COUNT_ONE + static_cast<int32_t>(remainder);
    return count <= params.limit * COUNT_ONE ? count : COUNT_UNDECIDED;
}

/* Takes the sample at `cell` through its first piece. Returns whether it has to go on. */
template <Shape SHAPE>
__device__ bool sample_open(DirectSample *sample, const KernelParams &params, FieldCell cell)
{
    Pair position;
    if (!place_samples(&params, cell, &position))
        return false;
    sample->slot = cell_slot(&params, cell);
    sample->steps = params.series.steps;
    sample->z = sample->c = position;
    if (params.julia) {
        sample->c = pair(params.parameter.x, params.parameter.y);
    } else if (SHAPE == SHAPE_QUADRATIC && in_cardioid_or_bulb(position)) {
        params.field.counts[sample->slot] = COUNT_INSIDE;
        return false;
    } else {
        sample->z = pair(0, 0);
    }
    if (params.series.steps)
        sample->z = series_evaluate(&params, position);

    sample_stride<SHAPE, PIECE>(sample, params);
    if (!has_stayed(sample->z)) {
        params.field.counts[sample->slot] = sample_count(*sample, params);
        return false;
    }
    sample->checkpoint = sample->z;
    return true;
}

/* Computes z after each batch of the next piece. Returns has_returned for any of them, with one
 * comparison for all. */
template <Shape SHAPE>
__device__ bool sample_piece(const DirectSample &sample, const KernelParams &params,
                             Pair (&after)[BATCHES])
{
    Pair z = sample.z;
    float nearest = INFINITY;
#pragma unroll
    for (Pair &kept : after) {
        UNROLL
        for (int k = 0; k < BATCH; k += 2)
            z = map_two_steps(params.map, SHAPE, z, sample.c);
        kept = z;
        nearest = fminf(nearest, lanes_rank(pair_distance(z, sample.checkpoint)));
    }
    return nearest < lanes_rank(params.cycle_tolerance);
}

/* Moves the sample through the piece, but not into a batch in which it runs away. */
__device__ Fate sample_follow(DirectSample *sample, const Pair (&after)[BATCHES])
{
    int steps = 0;
#pragma unroll
    for (Pair z : after) {
        if (has_stayed(z)) {
            sample->z = z;
            steps += BATCH;
        }
    }
    sample->steps += steps;
    return steps < PIECE ? Fate::ESCAPING : Fate::RUNNING;
}

/* Goes on for at most so many pieces. How they are grouped has no bearing on the result. */
template <Shape SHAPE>
__device__ Fate sample_advance(DirectSample *sample, const KernelParams &params, unsigned pieces)
{
    /* It goes past the limit, so that an escape on the very limit is seen. */
    if (sample->steps > params.limit)
        return Fate::UNDECIDED;
    uint64_t more =
        min(static_cast<uint64_t>(params.limit - sample->steps) / PIECE, uint64_t{pieces - 1});
    const auto first = static_cast<uint32_t>(sample->steps - params.series.steps);
    const uint32_t last = first + PIECE * static_cast<uint32_t>(more);
    uint32_t age = first;
    Pair after[BATCHES];
    bool returned;
#pragma unroll 1
    for (;; age += PIECE) {
        if (brent_checkpoint_due(age))
            sample->checkpoint = sample->z;
        returned = sample_piece<SHAPE>(*sample, params, after);
        if (mask_or(mask_or(returned, !has_stayed(after[BATCHES - 1])), age == last))
            break;
        sample->z = after[BATCHES - 1];
    }
    sample->steps += age - first;
    return returned ? Fate::INSIDE : sample_follow(sample, after);
}

template <Shape SHAPE>
__device__ void sample_close(DirectSample *sample, const KernelParams &params, Fate fate)
{
    Count count = fate == Fate::INSIDE ? COUNT_INSIDE : COUNT_UNDECIDED;
    if (fate == Fate::UNDECIDED && params.detail.ends && params.julia)
        count = count_ended_at(static_cast<float>(sample->z.x), static_cast<float>(sample->z.y));
    if (fate == Fate::ESCAPING) {
        sample_stride<SHAPE, BATCH>(sample, params);
        count = sample_count(*sample, params);
    }
    params.field.counts[sample->slot] = count;
}

template <typename Constant>
struct DirectRules {
    using Formula = Constant;
    static constexpr Shape SHAPE = Formula::SHAPE;
    using Sample = DirectSample;
    /* More threads pack better. This many have a queue that fits in a block's shared memory. */
    static constexpr unsigned THREADS = REAL_BITS == 32 ? 512 : 256;
    static constexpr unsigned SHORTEST_ROUND = 3;
    static constexpr bool TWO_KINDS = false;

    static __device__ void prepare(const KernelParams &)
    {
    }
    static __device__ bool open(Sample *sample, const KernelParams &params, unsigned tile)
    {
        return sample_open<SHAPE>(
            sample, params,
            cell_add(sample_cell(&params, tile * WARP), cell_in_square(threadIdx.x % WARP)));
    }
    static __device__ Fate advance(Sample *sample, const KernelParams &params, unsigned pieces)
    {
        return sample_advance<SHAPE>(sample, params, pieces);
    }
    static __device__ void close(Sample *sample, const KernelParams &params, Fate fate)
    {
        sample_close<SHAPE>(sample, params, fate);
    }
};
