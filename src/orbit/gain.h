/* Follows an orbit's derivatives from its rounded points, for their sizes above all. */
#pragma once

#include "orbit/floatexp.h"

/* Mantissas are rescaled only when their norm leaves this range, so that no step waits for it. */
#define GAIN_NORM_RANGE 0x1p128
/* With this exponent or less, such a mantissa is nothing beside 1. */
#define GAIN_NEGLIGIBLE_EXPONENT (-256)

typedef struct {
    FloatexpMatrix jacobian; /* by c, or else by the first point; not normalised */
    double product_norm;     /* times 2^(2 product_exponent): that of the derivative by z */
    int product_exponent;
    double gain; /* log2 of the least that the Jacobian lengthens a vector */
} Gain;

#define GAIN_OF_ONE ((Gain){FLOATEXP_IDENTITY, 1, 0, 0})

static inline double gain_log2_product(const Gain *gain)
{
    return 0.5 * quick_log2(gain->product_norm) + gain->product_exponent;
}

/* Takes the step from z. `square` is NULL unless the map folds. */
static inline __attribute__((always_inline)) void
gain_step(Gain *gain, Map map, bool by_c, FloatexpComplex z, const FloatexpParts *square)
{
    FloatexpMatrix step = floatexp_step_jacobian(map, z, square);
    gain->product_norm *= step.xx * step.xx + step.yx * step.yx;
    gain->product_exponent += step.exponent;
    if (UNLIKELY(gain->product_norm > GAIN_NORM_RANGE)) {
        int shift = quick_exponent(gain->product_norm) / 2;
        gain->product_norm *= quick_exp2(-2 * shift);
        gain->product_exponent += shift;
    }
    FloatexpMatrix m = floatexp_product(step, gain->jacobian);
    if (square) {
        gain->jacobian = floatexp_normalised(by_c ? floatexp_sum(m, FLOATEXP_IDENTITY) : m);
        gain->gain = floatexp_log2_least_gain(gain->jacobian);
        return;
    }
    /* Without folds it is a complex number, its first column. */
    FloatexpComplex j = {m.xx, m.yx, m.exponent};
    if (by_c && UNLIKELY(j.exponent <= GAIN_NEGLIGIBLE_EXPONENT))
        j = (FloatexpComplex){1, 0, 0};
    else if (by_c)
        j.x += quick_exp2(-j.exponent);
    gain->gain = floatexp_log2(j);
    double norm = j.x * j.x + j.y * j.y;
    if (UNLIKELY(!(norm < GAIN_NORM_RANGE && norm > 1 / GAIN_NORM_RANGE)))
        j = floatexp_complex(j.x, j.y, j.exponent);
    gain->jacobian = (FloatexpMatrix){j.x, -j.y, j.y, j.x, j.exponent};
}
