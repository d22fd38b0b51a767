/* The offsets of all the samples in a square, as a polynomial on the unit disc, and what a step of
 * the formula does to its terms. The constant term is stepped as a sample is. */
#pragma once

#include "kernel/stages.h"
#include "kernel/walk/map.h"

/* d(u) = 2^exponent (centre + terms[0] u + terms[1] u^2 + ...) */
typedef struct {
    Pair centre, terms[PATCH_TERMS];
    Lanes exponent;
} Expansion;

KERNEL_FN void expansion_scale_terms(Expansion *d, Lanes factor)
{
    UNROLL
    for (int k = 0; k < PATCH_TERMS; k++)
        d->terms[k] = pair_scale(d->terms[k], factor);
}

/* Changes its exponent by `shift` without changing its value. */
KERNEL_FN void expansion_shift(Expansion *d, Lanes shift)
{
    Lanes factor = lanes_exp2(-shift);
    d->centre = pair_scale(d->centre, factor);
    expansion_scale_terms(d, factor);
    d->exponent += shift;
}

/* About the most that the polynomial comes to, for as long as it is worth keeping. */
KERNEL_FN Lanes expansion_size(const Expansion *d)
{
    return pair_size(d->centre) + pair_size(d->terms[0]);
}

KERNEL_FN void expansion_normalise(Expansion *d)
{
    expansion_shift(d, lanes_exponent(expansion_size(d)));
}

KERNEL_FN void expansion_keep(Expansion *kept, Mask lanes, const Expansion *d)
{
    kept->centre = pair_select(lanes, d->centre, kept->centre);
    UNROLL
    for (int k = 0; k < PATCH_TERMS; k++)
        kept->terms[k] = pair_select(lanes, d->terms[k], kept->terms[k]);
    kept->exponent = lanes_select(lanes, d->exponent, kept->exponent);
}

KERNEL_FN void square_terms(Pair *terms, Pair z, Lanes rescale)
{
    Pair twice_z = pair_add(z, z);
    Pair twice[PATCH_TERMS / 2];
    UNROLL
    for (int i = 0; i < PATCH_TERMS / 2; i++)
        twice[i] = pair_scale(terms[i], 2 * rescale);
    UNROLL
    for (int k = PATCH_TERMS - 1; k >= 0; k--) {
        Pair sum = pair_mul(twice_z, terms[k]);
        UNROLL
        for (int i = 0; 2 * i < k; i++)
            sum = pair_mul_add(2 * i + 1 == k ? pair_scale(terms[i], rescale) : twice[i],
                               terms[k - 1 - i], sum);
        terms[k] = sum;
    }
}

/* By J. C. P. Miller's recurrence, whose cost does not grow with the power. */
KERNEL_FN void power_terms(Pair *terms, int power, Pair z, Pair per_z)
{
    Pair ratios[PATCH_TERMS];
    UNROLL
    for (int k = 0; k < PATCH_TERMS; k++) {
        ratios[k] = pair_mul(terms[k], per_z);
        Pair sum = pair_scale(terms[k], lanes_of((Real)power));
        UNROLL
        for (int i = 0; i < k; i++) {
            Real weight = (Real)(power + 1) * (Real)((i + 1.0) / (k + 1)) - 1;
            sum = pair_mul_add(pair_scale(ratios[i], lanes_of(weight)), terms[k - 1 - i], sum);
        }
        terms[k] = sum;
    }
    Pair factor = pair_power(z, power - 1);
    UNROLL
    for (int k = 0; k < PATCH_TERMS; k++)
        terms[k] = pair_mul(terms[k], factor);
}

/* Gives `d` the terms of z^p, where the centre is at `z` in units of its own; `rescale` brings the
 * terms to those. Returns how far the step bends the square: the change of log(z^(p-1)) across it.
 */
KERNEL_FN Pair expansion_step_terms(Expansion *d, Map map, Shape shape, Pair z, Lanes rescale)
{
    Pair per_z = pair_scale(pair(z.x, -z.y), rescale / pair_norm(z));
    Pair bend = pair_mul(d->terms[0], per_z);
    if (shape == SHAPE_QUADRATIC) {
        square_terms(d->terms, z, rescale);
        return bend;
    }
    power_terms(d->terms, map.power, z, per_z);
    return pair_scale(bend, lanes_of((Real)(map.power - 1)));
}

/* The products that a step leaves out move the samples by about this many radii, times its bend.
 * Infinite if the polynomial may have a critical point, near which any error is a long move. */
KERNEL_FN Lanes expansion_neglect(const Expansion *d)
{
    Lanes per_slope = 1 / pair_size(d->terms[0]);
    Lanes ratios[PATCH_TERMS];
    Lanes slope_change = lanes_of(0);
    UNROLL
    for (int k = 1; k < PATCH_TERMS; k++) {
        ratios[k] = pair_size(d->terms[k]) * per_slope;
        slope_change = lanes_fma(ratios[k], lanes_of((Real)(k + 1)), slope_change);
    }
    Lanes neglect = ratios[PATCH_TERMS - 1];
    UNROLL
    for (int k = 1; 2 * k < PATCH_TERMS; k++)
        neglect = lanes_fma(ratios[k], ratios[PATCH_TERMS - 1 - k], neglect);
    Lanes least_slope = 1 - slope_change;
    return lanes_select(lanes_less(lanes_of((Real)0.25), least_slope), neglect / least_slope,
                        lanes_of((Real)INFINITY));
}
