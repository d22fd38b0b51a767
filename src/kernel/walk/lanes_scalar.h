/* Lanes, one at a time. Included by lanes.h. */
#pragma once

#define LANE_COUNT 1
typedef Real Lanes;
typedef RealBits LaneBits;
typedef bool Mask; /* which a GPU keeps in a predicate register */
#define ALL_LANES true

/* NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a name to declare. */
#define FOR_LANES(lane, mask) for (int lane = 0; lane < 1 && (mask); lane++)
/* NOLINTEND(bugprone-macro-parentheses) */
#define LANE(lanes, lane) (lanes)

/* The lanes of `mask` that are not in `other`. */
KERNEL_FN Mask mask_but(Mask mask, Mask other)
{
    return mask & !other;
}

/* Just that lane, or none. */
KERNEL_FN Mask mask_of(int lane, bool included)
{
    (void)lane;
    return included;
}

KERNEL_FN Lanes lanes_of(Real value)
{
    return value;
}

KERNEL_FN Lanes lanes_fma(Lanes a, Lanes b, Lanes c)
{
#if defined(__CUDA_ARCH__) || defined(__FP_FAST_FMA) || REAL_BITS == TWO_FLOAT_BITS
    return REAL_MATH(fma)(a, b, c);
#else
    return a * b + c;
#endif
}

KERNEL_FN Lanes lanes_abs(Lanes a)
{
    return REAL_MATH(fabs)(a);
}

KERNEL_FN Lanes lanes_sqrt(Lanes a)
{
    return REAL_MATH(sqrt)(a);
}

/* Both give `b` if `a` is NaN. */
KERNEL_FN Lanes lanes_max(Lanes a, Lanes b)
{
#ifdef __CUDA_ARCH__
    return REAL_MATH(fmax)(a, b);
#else
    return a > b ? a : b;
#endif
}

KERNEL_FN Lanes lanes_min(Lanes a, Lanes b)
{
#ifdef __CUDA_ARCH__
    return REAL_MATH(fmin)(a, b);
#else
    return a < b ? a : b;
#endif
}

/* False for NaN. */
KERNEL_FN Mask lanes_less(Lanes a, Lanes b)
{
    return a < b;
}

KERNEL_FN Lanes lanes_select(Mask mask, Lanes chosen, Lanes otherwise)
{
    return mask ? chosen : otherwise;
}
