/* Once a stray's neighbours have been carried far from it, rounding its z moves it by far less than
 * a sample, and it needs no reference. It is then stepped directly, a piece at a time, and a piece
 * is kept only if that held throughout. See docs/deep-zoom.md. */
#pragma once

#include "kernel/walk/stray.h"

/* A stray's `gap` is the square of how far its z is from that of the next sample. At first that
 * distance is at least its d over the longest lever that floats allow. */
#define GAP_FIRST_SHARE 0x1p-26
#define GAP_FOR_DIRECT 0x1p-18
#define GAP_MOST 0x1p60
/* For the squares of a batch's roundings, each over the gap at its step. A rounding is about
 * 2^-24.5, so they may move a sample by 2^-11 of the spacing. */
#define DIRECT_MOST_ROUNDINGS 0x1p27

KERNEL_FN Lanes stray_first_gap(Pair d)
{
    return pair_norm(d) * (Real)GAP_FIRST_SHARE;
}

/* What step_growth leaves out, so that it can be applied once for a batch. */
KERNEL_FN Real growth_scale(Shape shape, int steps)
{
    return shape == SHAPE_POWER ? 1 : (Real)((uint64_t)1 << 2 * steps);
}

/* Of the gap, in a step from z. */
KERNEL_FN Lanes step_growth(Map map, Shape shape, Pair z)
{
    if (shape != SHAPE_POWER)
        return pair_norm(z);
    return pair_norm(pair_power(z, map.power - 1)) * (Real)(map.power * map.power);
}

/* `growth` is the product of a batch's. */
KERNEL_FN Lanes gap_after_batch(Lanes gap, Shape shape, Lanes growth)
{
    return lanes_min(gap * (growth * growth_scale(shape, BATCH)), lanes_of((Real)GAP_MOST));
}

KERNEL_FN Mask gap_allows_direct(Lanes gap)
{
    return lanes_less(lanes_of((Real)GAP_FOR_DIRECT), gap);
}

/* What a float leaves out of it. */
KERNEL_FN Real wide_rest(Wide value)
{
    return (Real)(value - (Wide)(Real)value);
}

typedef struct {
    Pair z;
    /* What c has beyond the reference's float. It is added to a product that has yet to be rounded,
     * so that even what is below a float's precision counts, on average. */
    Pair rest;
    Lanes gap;
    /* The other lanes have escaped or come too near 0, and have to take the piece again as offsets
     * from point 0. */
    Mask sound;
} DirectStrays;

KERNEL_FN DirectStrays direct_strays(const KernelParams *params, Pair z, Pair dc, Lanes gap)
{
    Pair rest = pair_of(wide_rest(params->table.c.x), wide_rest(params->table.c.y));
    DirectStrays strays = {z, pair_add(rest, dc), gap, ALL_LANES};
    return strays;
}

/* Takes STRAY_CHAINS of them through a piece. */
KERNEL_FN void direct_strays_piece(DirectStrays *all, const KernelParams *params, Shape shape)
{
    const Pair c = pair_of((Real)params->table.c.x, (Real)params->table.c.y);
    for (int done = 0; done < STRAY_PIECE; done += BATCH) {
        Lanes growths[STRAY_CHAINS];
        Lanes roundings[STRAY_CHAINS];
        UNROLL
        for (int i = 0; i < STRAY_CHAINS; i++) {
            growths[i] = lanes_of(1);
            roundings[i] = lanes_of(0);
        }
        Real rounding = 1;
        UNROLL_ON_GPU
        for (int k = 0; k < BATCH; k++) {
            rounding *= 1 / growth_scale(shape, 1);
            UNROLL
            for (int i = 0; i < STRAY_CHAINS; i++) {
                Lanes factor = step_growth(params->map, shape, all[i].z);
                growths[i] *= factor;
                roundings[i] = lanes_fma(roundings[i], factor, lanes_of(rounding));
                all[i].z = pair_add(map_step(params->map, shape, all[i].z, all[i].rest), c);
            }
        }
        UNROLL
        for (int i = 0; i < STRAY_CHAINS; i++) {
            Lanes allowed = growths[i] * all[i].gap * (Real)DIRECT_MOST_ROUNDINGS;
            all[i].sound &= mask_and(lanes_less(roundings[i], allowed), has_stayed(all[i].z));
            all[i].gap = gap_after_batch(all[i].gap, shape, growths[i]);
        }
    }
}
