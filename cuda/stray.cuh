/* One stray, by the rules of kernel/walk/stray.h and stray_direct.h. Included by stages.cu. */
#pragma once

/* Scattered loads are quicker from shared memory than from the cache. With the queue, this many of
 * the orbit's first points fill a block's. */
constexpr uint32_t STAGED_POINTS = 2240;
__shared__ float2 staged_points[STAGED_POINTS];

enum class Aid { NONE, ATLAS, DIRECT };

template <typename Constant, Aid AID>
struct StrayRules {
    using Formula = Constant;
    static constexpr Shape SHAPE = Formula::SHAPE;
    static constexpr unsigned THREADS = 256;
    static constexpr unsigned SHORTEST_ROUND = 2;
    static constexpr bool DIRECT = AID == Aid::DIRECT;
    static constexpr bool TWO_KINDS = DIRECT;
    /* A direct piece takes half as long as a perturbed one. */
    static constexpr unsigned DIRECT_PIECES = 2;

    struct Sample {
        Pair d, dc;      /* once it has escaped, d is its z */
        Pair checkpoint; /* an earlier d, for Brent's cycle detection */
        uint32_t index, checkpoint_index;
        uint32_t slot, age;
        int64_t steps;
        float gap;
        bool direct; /* d is z, and the index 0 */
    };

    static __device__ bool is_second_kind(const Sample &sample)
    {
        return sample.direct;
    }

    static __device__ void prepare(const KernelParams &params)
    {
        for (uint32_t i = threadIdx.x; i < STAGED_POINTS && i <= params.table.zero_end;
             i += THREADS)
            staged_points[i] = {params.table.points[i].x, params.table.points[i].y};
    }

    template <bool STAGED>
    static __device__ Pair step(Strays *stray, float *growth, const KernelParams &params)
    {
        Pair ref;
        if (STAGED || stray->index < STAGED_POINTS)
            ref = pair(staged_points[stray->index].x, staged_points[stray->index].y);
        else
            ref = reference_point(&params, stray->index);
        Pair z = stray_step(stray, &params, SHAPE, ref);
        *growth *= step_growth(params.map, SHAPE, z);
        return z;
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
        sample->gap = stray_first_gap(sample->d);
        sample->direct = false;
        return true;
    }

    /* STAGED if it cannot pass the staged points. */
    template <bool STAGED>
    static __device__ Fate batch(Sample *sample, const KernelParams &params)
    {
        Strays stray = {sample->d, sample->dc, sample->index, pair(0, 0)};
        float growth = 1;
#pragma unroll
        for (int k = 0; k < BATCH; k += stride_length(SHAPE)) {
            Pair z = step<STAGED>(&stray, &growth, params);
            if (!has_stayed(z)) {
                sample->d = z;
                sample->steps += k;
                return Fate::ESCAPING;
            }
#pragma unroll
            for (int i = 1; i < stride_length(SHAPE); i++)
                step<STAGED>(&stray, &growth, params);
        }
        Lanes gained;
        if (DIRECT)
            sample->gap = gap_after_batch(sample->gap, SHAPE, growth);
        else if (AID == Aid::ATLAS && atlas_jump(&stray, &params, SHAPE, true, &gained))
            sample->steps += static_cast<int>(gained);
        sample->steps += BATCH;
        sample->age += BATCH;
        sample->d = stray.d;
        sample->index = stray.index;
        return stray_has_returned(&stray, sample->checkpoint, sample->checkpoint_index)
                   ? Fate::INSIDE
                   : Fate::RUNNING;
    }

    static __device__ Fate perturbed_piece(Sample *sample, const KernelParams &params)
    {
        Fate fate = Fate::RUNNING;
#pragma unroll 1
        for (int done = 0; done < STRAY_PIECE && fate == Fate::RUNNING; done += BATCH)
            fate = __all_sync(__activemask(), sample->index < STAGED_POINTS - BATCH)
                       ? batch<true>(sample, params)
                       : batch<false>(sample, params);
        if (DIRECT && fate == Fate::RUNNING && gap_allows_direct(sample->gap)) {
            sample->d = pair_add(reference_point(&params, sample->index), sample->d);
            sample->index = 0;
            sample->direct = true;
        }
        return fate;
    }

    static __device__ void direct_piece(Sample *sample, const KernelParams &params)
    {
        DirectStrays stray = direct_strays(&params, sample->d, sample->dc, sample->gap);
        direct_strays_piece(&stray, &params, SHAPE);
        sample->direct = stray.sound;
        if (!stray.sound)
            return;
        sample->d = stray.z;
        sample->gap = stray.gap;
        sample->steps += STRAY_PIECE;
        sample->age += STRAY_PIECE;
    }

    /* Goes on for at most about so many pieces' time. How they are grouped has no bearing on the
     * result. One that changes its kind waits to join others, unless few are left. */
    static __device__ Fate advance(Sample *sample, const KernelParams &params, unsigned pieces)
    {
        const bool was_direct = DIRECT && sample->direct;
        const bool few_left = pieces > LONGEST_ROUND / 4;
        Fate fate = Fate::RUNNING;
#pragma unroll 1
        for (int left = static_cast<int>(pieces * DIRECT_PIECES); left > 0;) {
            if (stray_is_spent(&params, sample->steps))
                return Fate::UNDECIDED;
            if (brent_checkpoint_due(sample->age)) {
                sample->checkpoint = sample->d;
                sample->checkpoint_index = sample->index;
            }
            if (DIRECT && sample->direct) {
                direct_piece(sample, params);
                left--;
            } else {
                fate = perturbed_piece(sample, params);
                left -= DIRECT_PIECES;
            }
            if (fate != Fate::RUNNING || (DIRECT && sample->direct != was_direct && !few_left))
                break;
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

const WalkKernel *stray_kernel(const Job *job)
{
    return kernel_for_map(job->map, [job](auto formula) {
        using Formula = decltype(formula);
        if constexpr (Formula::SHAPE != SHAPE_FOLDED)
            if (job_has_stage(job, STAGE_ATLAS))
                return packed<StrayRules<Formula, Aid::ATLAS>>();
        return job->strays.direct ? packed<StrayRules<Formula, Aid::DIRECT>>()
                                  : packed<StrayRules<Formula, Aid::NONE>>();
    });
}
