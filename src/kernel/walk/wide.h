/* The arithmetic in which the points between a long orbit's waypoints are recomputed: doubles, or
 * two-floats where those would be slow. It has one lane, as a packet shares its point. */
#pragma once

#include "kernel/job.h"
#include "kernel/walk/lanes.h"

#if REAL_BITS == TWO_FLOAT_BITS || (REAL_BITS == 32 && defined(__CUDACC__))
#include "kernel/walk/lanes_two_float.h"
typedef TwoFloat Wide;

KERNEL_FN Wide wide_fma(Wide a, Wide b, Wide c)
{
    return two_float_fma(a, b, c);
}

KERNEL_FN Wide wide_abs(Wide a)
{
    return two_float_fabs(a);
}

/* `factor` is a power of two. */
KERNEL_FN Wide wide_scale(Wide a, Real factor)
{
    return TwoFloat(a.high * (float)factor, a.low * (float)factor);
}
#else
typedef double Wide;

KERNEL_FN Wide wide_fma(Wide a, Wide b, Wide c)
{
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMA)
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

KERNEL_FN Wide wide_abs(Wide a)
{
    return fabs(a);
}

KERNEL_FN Wide wide_scale(Wide a, Real factor)
{
    return a * factor;
}
#endif

typedef struct {
    Wide x, y;
} WidePair;

KERNEL_FN WidePair wide_pair(Wide x, Wide y)
{
    WidePair result = {x, y};
    return result;
}

KERNEL_FN WidePair wide_product(WidePair a, WidePair b)
{
    return wide_pair(wide_fma(a.x, b.x, -(a.y * b.y)), wide_fma(a.x, b.y, a.y * b.x));
}

KERNEL_FN WidePair wide_square(WidePair z)
{
    return wide_pair(wide_fma(z.x, z.x, -(z.y * z.y)), wide_scale(z.x, 2) * z.y);
}

KERNEL_FN Wide wide_fold(Fold fold, Wide value)
{
    if (fold == FOLD_ABS)
        return wide_abs(value);
    return fold == FOLD_NEGATE ? -value : value;
}

KERNEL_FN WidePair wide_step(Map map, Shape shape, WidePair z, WidePair c)
{
    if (shape == SHAPE_QUADRATIC)
        return wide_pair(wide_fma(z.x, z.x, wide_fma(-z.y, z.y, c.x)),
                         wide_fma(wide_scale(z.x, 2), z.y, c.y));
    WidePair power = wide_square(z);
    if (shape == SHAPE_FOLDED)
        power = wide_pair(wide_fold(map.re, power.x), wide_fold(map.im, power.y));
    for (int k = 2; shape == SHAPE_POWER && k < map.power; k++)
        power = wide_product(power, z);
    return wide_pair(power.x + c.x, power.y + c.y);
}
