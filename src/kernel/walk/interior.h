/* Proves whole squares inside, where their orbits would take long to settle. A lane follows the
 * square's middle to a likely period, finds the cycle by Newton's method, and from its multiplier
 * has the interior distance estimate. See docs/deep-zoom.md. */
#pragma once

#include "kernel/walk/squares.h"
#include "kernel/walk/stray.h"

#define INTERIOR_PIECE 1024 /* steps between two chances to pause */
#define INTERIOR_MOST_PERIOD                                                                       \
    2048                          /* every square of a view may look this far, one step at a time  \
                                   */
#define INTERIOR_MOST_PASSES 10   /* of Newton's method, which is slow beside a cusp */
#define INTERIOR_MOST_STEPS 12288 /* in all of those passes, for all periods */
/* In a component of period n, |dz/dz| over steps 1 to n is at most about e. */
#define INTERIOR_MOST_GAIN 3
/* Newton's method is near enough to trust its estimates once a step is this share of z. */
#define INTERIOR_NEAR 0x1p-4
#define INTERIOR_ROUNDING 0x1p-13 /* of the multiplier, over the longest period */

/* Along a period, from a guess w of the cycle's point nearest 0. */
typedef struct {
    Strays orbit;
    Pair guess;
    Pair by_w, by_c;     /* of z; c is in radii of the square */
    Pair by_w_w, by_w_c; /* of by_w, which ends as the multiplier */
    uint32_t left;       /* steps of this pass */
    int passes;
    Mask running;
} CycleSearch;

typedef struct {
    Squares squares;
    Mask running, inside;
    Strays orbit; /* of 0 */
    Pair gain, by_c;
    Lanes least_norm;
    uint32_t steps, cycle_steps;
    CycleSearch cycle;
} InteriorWalk;

/* Takes `count` squares from number `first` on. */
KERNEL_FN void interior_start(InteriorWalk *walk, const KernelParams *params, Shape shape,
                              uint32_t first, uint32_t count)
{
    memset(walk, 0, sizeof *walk);
    Pair middle;
    walk->running = squares_place(&walk->squares, params, shape, first, count, &middle);
    walk->orbit.d = walk->orbit.dc = pair_scale(middle, lanes_of(params->unit));
    walk->orbit.index += 1;
    walk->gain = pair_of(1, 0);
    walk->by_c = pair_of(params->square_radius * params->unit, 0);
    walk->least_norm = lanes_of((Real)INFINITY);
}

KERNEL_FN void cycle_begin_pass(CycleSearch *cycle, Pair guess, uint32_t period)
{
    cycle->orbit.d = cycle->guess = guess;
    memset(&cycle->orbit.index, 0, sizeof cycle->orbit.index);
    cycle->by_w = pair_of(1, 0);
    cycle->by_c = cycle->by_w_w = cycle->by_w_c = pair_of(0, 0);
    cycle->left = period;
    cycle->passes++;
}

KERNEL_FN void cycle_step(CycleSearch *cycle, const KernelParams *params, Shape shape)
{
    const int power = map_power(params->map, shape);
    Pair z = stray_step(&cycle->orbit, params, shape, reference_point(params, cycle->orbit.index));
    Pair slope = pair_scale(z, lanes_of((Real)power));
    Pair curve = pair_scale(cycle->by_w, lanes_of((Real)(power * (power - 1))));
    if (shape == SHAPE_POWER) {
        Pair lower = pair_power(z, power - 2);
        slope = pair_mul(slope, lower);
        curve = pair_mul(curve, lower);
    }
    cycle->by_w_w = pair_mul_add(slope, cycle->by_w_w, pair_mul(curve, cycle->by_w));
    cycle->by_w_c = pair_mul_add(slope, cycle->by_w_c, pair_mul(curve, cycle->by_c));
    cycle->by_w = pair_mul(slope, cycle->by_w);
    cycle->by_c =
        pair_mul_add(slope, cycle->by_c, pair_of(params->square_radius * params->unit, 0));
}

KERNEL_FN Lanes pair_length(Pair a)
{
    return lanes_sqrt(pair_norm(a));
}

/* The multiplier maps a component onto the unit disc, so by Koebe's theorem the component reaches
 * at least (1 - |m|^2) / 4|dm/dc| from c. */
KERNEL_FN void interior_end_pass(InteriorWalk *walk, const KernelParams *params)
{
    CycleSearch *cycle = &walk->cycle;
    Pair end = pair_add(reference_point(params, cycle->orbit.index), cycle->orbit.d);
    Pair rest = pair(1 - cycle->by_w.x, cycle->by_w.y);
    Pair per_rest = pair_scale(rest, 1 / pair_norm(rest));
    Pair step = pair_mul(pair(end.x - cycle->guess.x, end.y - cycle->guess.y), per_rest);

    Lanes gap = 1 - pair_norm(cycle->by_w);
    Lanes doubt = 8 * pair_length(pair_mul(cycle->by_w_w, step)) + (Real)INTERIOR_ROUNDING;
    Lanes spread = 4 * pair_length(pair_mul_add(cycle->by_w_w, pair_mul(cycle->by_c, per_rest),
                                                cycle->by_w_c));
    Mask near =
        cycle->running & lanes_less(pair_size(step), pair_size(cycle->guess) * (Real)INTERIOR_NEAR);
    Mask proved = near & lanes_less(spread + doubt, gap);
    Mask settled = near & lanes_less(doubt, lanes_abs(gap) / 4 + (Real)(2 * INTERIOR_ROUNDING));
    walk->inside |= proved;
    /* There is one attracting cycle at most. A multiple of its period would flatter it. */
    walk->running = mask_but(walk->running, proved | (settled & lanes_less(lanes_of(0), gap)));

    Mask converging = lanes_less(pair_size(step), 4 * pair_size(cycle->guess));
    cycle->running = mask_but(cycle->running & converging, proved | settled);
    walk->cycle_steps += walk->steps;
    if (walk->cycle_steps > INTERIOR_MOST_STEPS || 4 * (int64_t)walk->cycle_steps > params->limit)
        walk->running = 0;
    if (cycle->passes == INTERIOR_MOST_PASSES || !walk->running)
        cycle->running = 0;
    cycle_begin_pass(cycle, pair_add(cycle->guess, step), walk->steps);
}

/* A step of the orbit of 0. A period is likely where z is the least yet. */
KERNEL_FN void interior_step(InteriorWalk *walk, const KernelParams *params, Shape shape)
{
    const int power = map_power(params->map, shape);
    Pair z = stray_step(&walk->orbit, params, shape, reference_point(params, walk->orbit.index));
    Pair slope = pair_scale(pair_power(z, power - 1), lanes_of((Real)power));
    Lanes norm = pair_norm(z);
    walk->gain = pair_mul(slope, walk->gain);
    walk->steps++;
    Mask likely =
        walk->running & mask_and(lanes_less(norm, walk->least_norm),
                                 lanes_less(pair_size(walk->gain), lanes_of(INTERIOR_MOST_GAIN)));
    walk->least_norm = lanes_min(norm, walk->least_norm);
    /* A square that covers 0 is too large for any component of a longer period. */
    walk->running &= mask_and(lanes_less(pair_norm(walk->by_c), norm), has_stayed(z));
    walk->by_c = pair_mul_add(slope, walk->by_c, pair_of(params->square_radius * params->unit, 0));
    if (walk->steps == INTERIOR_MOST_PERIOD || 4 * (int64_t)walk->steps > params->limit)
        walk->running = 0;
    if (UNLIKELY(likely)) {
        walk->cycle.running = likely;
        walk->cycle.passes = 0;
        walk->cycle.orbit.dc = walk->orbit.dc;
        cycle_begin_pass(&walk->cycle, z, walk->steps);
    }
}

/* Does a bounded piece of the work. Returns whether there is more. */
KERNEL_FN bool interior_advance(InteriorWalk *walk, const KernelParams *params, Shape shape)
{
    CycleSearch *cycle = &walk->cycle;
    for (int k = 0; k < INTERIOR_PIECE && walk->running && !cycle->running; k++) {
        prefetch_points(params, walk->orbit.index, k);
        interior_step(walk, params, shape);
    }
    for (int k = 0; k < INTERIOR_PIECE && cycle->running; k++) {
        cycle_step(cycle, params, shape);
        if (--cycle->left == 0)
            interior_end_pass(walk, params);
    }
    return walk->running || cycle->running;
}

KERNEL_FN void interior_finish(const InteriorWalk *walk, const KernelParams *params)
{
    FOR_LANES (lane, walk->squares.present)
        params->handover.interior[walk->squares.first + (uint32_t)lane] =
            (walk->inside & mask_of(lane, true)) != 0;
}
