/* The formulas: one step of a point, of an offset from a reference, and of a derivative.
 * `shape` is a constant wherever these are called, so only its own branch is compiled in. */
#pragma once

#include "kernel/job.h"
#include "kernel/walk/pair.h"

KERNEL_FN int map_power(Map map, Shape shape)
{
    return shape == SHAPE_POWER ? map.power : 2;
}

KERNEL_FN Lanes fold_value(Fold fold, Lanes value)
{
    if (fold == FOLD_ABS)
        return lanes_abs(value);
    return fold == FOLD_NEGATE ? -value : value;
}

/* fold(value + change) - fold(value), arranged so that nothing large cancels. For an absolute value
 * this is known as diffabs. */
KERNEL_FN Lanes fold_change(Fold fold, Lanes value, Lanes change)
{
    if (fold != FOLD_ABS)
        return fold_value(fold, change);
    Lanes outward = lanes_select(lanes_less(value, lanes_of(0)), -change, change);
    return lanes_max(outward, -2 * lanes_abs(value) - outward);
}

/* The fold's derivative at `value`, times `change`. */
KERNEL_FN Lanes fold_slope(Fold fold, Lanes value, Lanes change)
{
    if (fold != FOLD_ABS)
        return fold_value(fold, change);
    return lanes_select(lanes_less(value, lanes_of(0)), -change, change);
}

#if REAL_BITS == TWO_FLOAT_BITS

/* fold(z^2) + c. An orbit that stays has |z|^2 < 4 unit. Beyond that a float's precision will do.
 */
KERNEL_FN Pair square_step(Fold re, Fold im, Pair z, Pair c)
{
    const float unit = lanes_exp2(lanes_exponent(fmaxf(fabsf(c.x.high) + fabsf(c.y.high), 1))).high;
    const bool swapped = re == FOLD_ABS ? lanes_abs(z.x) < lanes_abs(z.y) : re == FOLD_NEGATE;
    const Pair a = pair_select(swapped, pair(z.y, z.x), z);
    BiasedSum x = biased_add(biased_add(biased_sum(c.x, unit), a.x, a.x), -a.y, a.y);
    BiasedSum y = biased_add(biased_sum(c.y, unit), two_float_doubled(fold_value(im, z.x)),
                             im == FOLD_ABS ? lanes_abs(z.y) : z.y);
    return pair(biased_total(x), biased_total(y));
}

#else

/* fold(a b) + c, rounded once. */
KERNEL_FN Lanes folded_fma(Fold fold, Lanes a, Lanes b, Lanes c)
{
    return lanes_fma(fold_value(fold, a), fold == FOLD_ABS ? lanes_abs(b) : b, c);
}

/* fold(z^2) + c */
KERNEL_FN Pair square_step(Fold re, Fold im, Pair z, Pair c)
{
    return pair(re == FOLD_KEEP ? lanes_fma(z.x, z.x, lanes_fma(-z.y, z.y, c.x))
                                : folded_fma(re, z.x - z.y, z.x + z.y, c.x),
                folded_fma(im, z.x + z.x, z.y, c.y));
}

#endif

KERNEL_FN Pair map_step(Map map, Shape shape, Pair z, Pair c)
{
    if (shape == SHAPE_QUADRATIC)
        return square_step(FOLD_KEEP, FOLD_KEEP, z, c);
    if (shape == SHAPE_POWER)
        return pair_mul_add(pair_power(z, map.power - 1), z, c);
    return square_step(map.re, map.im, z, c);
}

/* The same bits as two calls of map_step. Leaving y halved between them saves one of eight
 * operations. */
KERNEL_FN Pair map_two_steps(Map map, Shape shape, Pair z, Pair c)
{
    if (shape != SHAPE_QUADRATIC || REAL_BITS == TWO_FLOAT_BITS)
        return map_step(map, shape, map_step(map, shape, z, c), c);
    Lanes x = lanes_fma(z.x, z.x, lanes_fma(-z.y, z.y, c.x));
    Lanes half_y = lanes_fma(z.x, z.y, c.y * (Real)0.5);
    Lanes twice_y = half_y * 4;
    return pair(lanes_fma(x, x, lanes_fma(-half_y, twice_y, c.x)), lanes_fma(x, twice_y, c.y));
}

/* ((ref + d)^p - ref^p) / d, as a sum in which nothing cancels when d is small. */
KERNEL_FN Pair map_secant(Map map, Shape shape, Pair ref, Pair d)
{
    Pair z = pair_add(ref, d);
    Pair sum = pair_scale_add(ref, lanes_of(2), d);
    Pair ref_power = ref;
    for (int k = 2; k < map_power(map, shape); k++) {
        ref_power = pair_mul(ref_power, ref);
        sum = pair_mul_add(sum, z, ref_power);
    }
    return sum;
}

/* Folds `change`, the difference of a pixel's z^2 from the reference's `square`. */
KERNEL_FN Pair map_fold_change(Map map, Pair square, Pair change)
{
    return pair(fold_change(map.re, square.x, change.x), fold_change(map.im, square.y, change.y));
}

/* The derivative of a step at z, applied to `tangent`. Only the signs of `square`, z^2, are used.
 */
KERNEL_FN Pair map_tangent(Map map, Shape shape, Pair z, Pair square, Pair tangent)
{
    int power = map_power(map, shape);
    Pair moved = pair_mul(pair_scale(pair_power(z, power - 1), lanes_of((Real)power)), tangent);
    if (shape != SHAPE_FOLDED)
        return moved;
    return pair(fold_slope(map.re, square.x, moved.x), fold_slope(map.im, square.y, moved.y));
}

/* For z^2 + c: whether c is in the main cardioid or the bulb of period 2. */
KERNEL_FN Mask in_cardioid_or_bulb(Pair c)
{
    Pair from_cusp = pair(c.x - (Real)0.25, c.y);
    Lanes norm = pair_norm(from_cusp);
    return mask_or(lanes_less(norm * (norm + from_cusp.x), c.y * c.y * (Real)0.25),
                   lanes_less(pair_norm(pair(c.x + 1, c.y)), lanes_of((Real)0.0625)));
}
