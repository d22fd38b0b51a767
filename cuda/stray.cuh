/* One stray, by the rules of kernel/walk/stray.h. Included by stages.cu. */
#pragma once

/* Scattered loads are quicker from shared memory than from the cache. With the queue, this many of
 * the orbit's first points fill a block's. */
constexpr uint32_t STAGED_POINTS = 2560;
__shared__ float2 staged_points[STAGED_POINTS];

template <Shape SHAPE>
struct StrayRules {
    static constexpr unsigned THREADS = 256;

    struct Sample {
        Pair d, dc;      /* once it has escaped, d is its z */
        Pair checkpoint; /* an earlier d, for Brent's cycle detection */
        uint32_t index, checkpoint_index;
        uint32_t slot, age;
        int64_t steps;
    };

    static __device__ void prepare(const KernelParams &params)
    {
        for (uint32_t i = threadIdx.x; i < STAGED_POINTS && i <= params.table.zero_end;
             i += THREADS)
            staged_points[i] = {params.table.points[i].x, params.table.points[i].y};
    }

    template <bool STAGED>
    static __device__ Pair step(Strays *stray, const KernelParams &params)
    {
        Pair ref;
        if (STAGED || stray->index < STAGED_POINTS)
            ref = pair(staged_points[stray->index].x, staged_points[stray->index].y);
        else
            ref = reference_point(&params, stray->index);
        return stray_step(stray, &params, SHAPE, ref);
    }

    static __device__ bool open(Sample *sample, const KernelParams &params, unsigned tile)
    {
        uint32_t slot = tile * WARP + threadIdx.x % WARP;
        uint32_t index = stray_index(&params, slot);
        if (index == NOT_A_STRAY)
            return false;
        StrayOffsets offsets = params.handover.stray_offsets[slot];
        sample->d = pair(offsets.d.x, offsets.d.y);
        sample->dc = pair(offsets.dc.x, offsets.dc.y);
        sample->index = index;
        sample->slot = slot;
        sample->age = 0;
        sample->steps = params.field.counts[slot];
        return true;
    }

    /* STAGED if it cannot pass the staged points. */
    template <bool STAGED>
    static __device__ Fate batch(Sample *sample, const KernelParams &params)
    {
        Strays stray = {sample->d, sample->dc, sample->index, pair(0, 0)};
#pragma unroll
        for (int k = 0; k < BATCH; k += stride_length(SHAPE)) {
            Pair z = step<STAGED>(&stray, params);
            if (!has_stayed(z)) {
                sample->d = z;
                sample->steps += k;
                return Fate::ESCAPING;
            }
#pragma unroll
            for (int i = 1; i < stride_length(SHAPE); i++)
                step<STAGED>(&stray, params);
        }
        Lanes gained;
        if (atlas_jump(&stray, &params, SHAPE, true, &gained))
            sample->steps += static_cast<int>(gained);
        sample->steps += BATCH;
        sample->age += BATCH;
        sample->d = stray.d;
        sample->index = stray.index;
        return stray_has_returned(&stray, sample->checkpoint, sample->checkpoint_index)
                   ? Fate::INSIDE
                   : Fate::RUNNING;
    }

    /* Goes on for at most so many pieces. How they are grouped has no bearing on the result. */
    static __device__ Fate advance(Sample *sample, const KernelParams &params, unsigned pieces)
    {
        Fate fate = Fate::RUNNING;
#pragma unroll 1
        for (; pieces > 0 && fate == Fate::RUNNING; pieces--) {
            if (stray_is_spent(&params, sample->steps))
                return Fate::UNDECIDED;
            if (brent_checkpoint_due(sample->age)) {
                sample->checkpoint = sample->d;
                sample->checkpoint_index = sample->index;
            }
#pragma unroll 1
            for (int done = 0; done < STRAY_PIECE && fate == Fate::RUNNING; done += BATCH)
                fate = __all_sync(__activemask(), sample->index < STAGED_POINTS - BATCH)
                           ? batch<true>(sample, params)
                           : batch<false>(sample, params);
        }
        return fate;
    }

    static __device__ void close(Sample *sample, const KernelParams &params, Fate fate)
    {
        Count count = fate == Fate::INSIDE ? COUNT_INSIDE : COUNT_UNDECIDED;
        if (fate == Fate::ESCAPING)
            count = stray_count(&params, sample->steps,
                                escape_remainder(&params, escape_log_log(sample->d)));
        stray_write(&params, sample->slot, count, sample->age);
    }
};
