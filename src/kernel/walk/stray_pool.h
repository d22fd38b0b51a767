/* A CPU thread's strays. Between two pieces, a lane whose stray has ended takes the next. */
#pragma once

#include "kernel/walk/atlas.h"

/* A step waits for its load, so several vectors take turns. */
#define STRAY_CHAINS (LANE_COUNT > 1 ? 4 : 1)

typedef struct {
    Strays strays;
    Pair checkpoint; /* an earlier d, for Brent's cycle detection */
    Indices checkpoint_index;
    Mask running;
    uint32_t slots[LANE_COUNT], ages[LANE_COUNT];
    int64_t steps[LANE_COUNT];
} StrayChain;

/* Starts zeroed. */
typedef struct {
    StrayChain chains[STRAY_CHAINS];
} StrayPool;

/* A chain with an idle lane, or NULL. */
KERNEL_FN StrayChain *stray_pool_room(StrayPool *pool)
{
    for (int i = 0; i < STRAY_CHAINS; i++)
        if (mask_but(ALL_LANES, pool->chains[i].running))
            return &pool->chains[i];
    return NULL;
}

/* Gives the sample an idle lane, if it is a stray. Returns whether it is. */
KERNEL_FN bool stray_chain_admit(StrayChain *chain, const KernelParams *params, uint32_t slot)
{
    uint32_t index = stray_index(params, slot);
    if (index == NOT_A_STRAY)
        return false;
    int lane = __builtin_ctz(mask_but(ALL_LANES, chain->running));
    StrayOffsets offsets = params->handover.stray_offsets[slot];
    LANE(chain->strays.d.x, lane) = offsets.d.x;
    LANE(chain->strays.d.y, lane) = offsets.d.y;
    LANE(chain->strays.dc.x, lane) = offsets.dc.x;
    LANE(chain->strays.dc.y, lane) = offsets.dc.y;
    LANE(chain->strays.index, lane) = index;
    chain->slots[lane] = slot;
    chain->steps[lane] = params->field.counts[slot];
    chain->ages[lane] = 0;
    chain->running |= mask_of(lane, true);
    return true;
}

KERNEL_FN void stray_chain_retire(StrayChain *chain, const KernelParams *params, int lane,
                                  Count count)
{
    stray_write(params, chain->slots[lane], count, chain->ages[lane]);
    chain->running = mask_but(chain->running, mask_of(lane, true));
}

/* Before a piece. */
KERNEL_FN void stray_chain_review(StrayChain *chain, const KernelParams *params)
{
    FOR_LANES (lane, chain->running) {
        if (stray_is_spent(params, chain->steps[lane]))
            stray_chain_retire(chain, params, lane, COUNT_UNDECIDED);
        if (brent_checkpoint_due(chain->ages[lane])) {
            LANE(chain->checkpoint.x, lane) = LANE(chain->strays.d.x, lane);
            LANE(chain->checkpoint.y, lane) = LANE(chain->strays.d.y, lane);
            LANE(chain->checkpoint_index, lane) = LANE(chain->strays.index, lane);
        }
    }
}

static __attribute__((noinline)) void
stray_chain_escape(StrayChain *chain, const KernelParams *params, Mask lanes, Pair z, int steps)
{
    Lanes remainder = escape_remainder(params, escape_log_log(z));
    FOR_LANES (lane, lanes)
        stray_chain_retire(chain, params, lane,
                           stray_count(params, chain->steps[lane] + steps, LANE(remainder, lane)));
}

/* All of the loads come first, so that they overlap. */
KERNEL_FN void stray_chains_step(Strays *strays, const KernelParams *params, Shape shape, Pair *z)
{
    UNROLL
    for (int i = 0; i < STRAY_CHAINS; i++)
        z[i] = reference_point(params, strays[i].index);
    UNROLL
    for (int i = 0; i < STRAY_CHAINS; i++)
        z[i] = stray_step(&strays[i], params, shape, z[i]);
}

/* `done` steps of the piece are behind it. Returns whether any lane still runs. */
KERNEL_FN bool stray_pool_batch(StrayPool *pool, const KernelParams *params, Shape shape, int done)
{
    Strays strays[STRAY_CHAINS]; /* copies, which the compiler can keep in registers */
    UNROLL
    for (int i = 0; i < STRAY_CHAINS; i++) {
        strays[i] = pool->chains[i].strays;
        strays[i].restart = pair_of(0, 0);
    }
    for (int k = done; k < done + BATCH; k += stride_length(shape)) {
        Pair z[STRAY_CHAINS];
        stray_chains_step(strays, params, shape, z);
        UNROLL
        for (int i = 0; i < STRAY_CHAINS; i++) {
            Mask escaped = mask_but(pool->chains[i].running, has_stayed(z[i]));
            if (UNLIKELY(escaped))
                stray_chain_escape(&pool->chains[i], params, escaped, z[i], k);
        }
        for (int step = 1; step < stride_length(shape); step++)
            stray_chains_step(strays, params, shape, z);
    }
    UNROLL
    for (int i = 0; i < STRAY_CHAINS; i++)
        pool->chains[i].strays = strays[i];
    Mask any = 0;
    for (int i = 0; i < STRAY_CHAINS; i++) {
        StrayChain *chain = &pool->chains[i];
        Lanes gained;
        FOR_LANES (lane, atlas_jump(&chain->strays, params, shape, chain->running, &gained))
            chain->steps[lane] += (int64_t)LANE(gained, lane);
        Mask returned =
            stray_has_returned(&chain->strays, chain->checkpoint, chain->checkpoint_index);
        FOR_LANES (lane, returned & chain->running)
            stray_chain_retire(chain, params, lane, COUNT_INSIDE);
        any |= chain->running;
    }
    return any != 0;
}

/* Takes every lane through a piece. Returns whether any still runs. */
KERNEL_FN bool stray_pool_advance(StrayPool *pool, const KernelParams *params, Shape shape)
{
    for (int i = 0; i < STRAY_CHAINS; i++)
        stray_chain_review(&pool->chains[i], params);
    for (int done = 0; done < STRAY_PIECE; done += BATCH)
        if (!stray_pool_batch(pool, params, shape, done))
            return false;
    for (int i = 0; i < STRAY_CHAINS; i++) {
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            pool->chains[i].steps[lane] += STRAY_PIECE;
            pool->chains[i].ages[lane] += STRAY_PIECE;
        }
    }
    return true;
}
