/* The number type of the pixel loops. The headers of this folder are compiled once for each choice
 * of
 *
 *   REAL_BITS    32 or 64; or 48 for two-floats, which need C++ and have one lane
 *   LANE_BYTES   the width of a CPU's vector register, or 0 for one number at a time, as in CUDA
 *
 * `Lanes` holds a number for each of LANE_COUNT samples, and takes C's arithmetic operators. A
 * `Mask` is a set of lanes, and takes & and |. */
#pragma once

#include "kernel/two_float.h"

#include <float.h>

#ifndef REAL_BITS
#define REAL_BITS 64
#endif
#ifndef LANE_BYTES
#define LANE_BYTES 0
#endif

#if REAL_BITS == 32
typedef float Real;
typedef uint32_t RealBits;
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#define REAL_MATH(name) name##f
#elif REAL_BITS == TWO_FLOAT_BITS
typedef TwoFloat Real;
typedef int64_t RealBits;
#define MANTISSA_BITS (TWO_FLOAT_MANT_DIG - 1)
#define EXPONENT_BIAS 127
#define REAL_MATH(name) two_float_##name
#include "kernel/walk/lanes_two_float.h"
#else
typedef double Real;
typedef uint64_t RealBits;
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023
#define REAL_MATH(name) name
#endif

#if LANE_BYTES
#include "kernel/walk/lanes_vector.h"
#else
#include "kernel/walk/lanes_scalar.h"
#endif

/* For two comparisons, where & and | on a scalar Mask would look like a slip. */
KERNEL_FN Mask mask_and(Mask a, Mask b)
{
    return a & b;
}

KERNEL_FN Mask mask_or(Mask a, Mask b)
{
    return a | b;
}

/* The lanes that run, of a group in which some do. Of a group of one that goes without saying, but
 * the compiler cannot tell. */
KERNEL_FN Mask mask_not_empty(Mask mask)
{
    return LANE_COUNT > 1 ? mask : ALL_LANES;
}

/* Adding this to a whole number leaves the number in the low bits of the mantissa. */
#define WHOLE_SHIFTER ((Real)((RealBits)1 << MANTISSA_BITS))

#if REAL_BITS != TWO_FLOAT_BITS
KERNEL_FN LaneBits lanes_to_bits(Lanes value)
{
    LaneBits bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL_FN Lanes lanes_from_bits(LaneBits bits)
{
    Lanes value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* 2^k for a whole k that is not too large. It underflows to 0. */
KERNEL_FN Lanes lanes_exp2(Lanes k)
{
#if defined(__CUDA_ARCH__) && REAL_BITS == 32
    return exp2f(k); /* one instruction, which is exact for whole numbers */
#else
    Lanes biased = lanes_max(k, lanes_of(-EXPONENT_BIAS)) + (WHOLE_SHIFTER + EXPONENT_BIAS);
    return lanes_from_bits(lanes_to_bits(biased) << MANTISSA_BITS);
#endif
}

/* floor(log2(x)) for a positive x, and -EXPONENT_BIAS for 0. */
KERNEL_FN Lanes lanes_exponent(Lanes x)
{
    LaneBits biased = lanes_to_bits(x) >> MANTISSA_BITS | lanes_to_bits(lanes_of(WHOLE_SHIFTER));
    return lanes_from_bits(biased) - (WHOLE_SHIFTER + EXPONENT_BIAS);
}
#endif

/* 2^k for any whole k: it stops rising well short of overflow. */
KERNEL_FN Lanes lanes_exp2_capped(Lanes k)
{
    return lanes_exp2(lanes_min(k, lanes_of(EXPONENT_BIAS - 8)));
}

#ifdef __CUDACC__
/* Sorts as |x| does, to within a millionth. A double's upper half does so when read as a float,
 * which spares the double-precision units. */
static __device__ __forceinline__ float lanes_rank(Real x)
{
#if REAL_BITS < 64
    return fabsf((float)x);
#else
    return fabsf(__int_as_float(__double2hiint(x)));
#endif
}
#endif

/* Good to 2e-5, and finite for any x that is not negative. */
KERNEL_FN Lanes lanes_log2(Lanes x)
{
#if defined(__CUDA_ARCH__) && REAL_BITS < 64
    return __log2f(fmaxf(fminf((float)x, 0x1p126F), 0x1p-126F));
#elif defined(__CUDA_ARCH__)
    /* From the upper half alone, which spares the GPU's few double-precision units. */
    int upper = __double2hiint(x) & INT32_MAX;
    float mantissa = __int_as_float(__float_as_int(1) | (upper & 0xFFFFF) << 3);
    return (float)((upper >> 20) - EXPONENT_BIAS) + __log2f(mantissa);
#else
    x = lanes_min(x, lanes_exp2(lanes_of(EXPONENT_BIAS - 1)));
    Lanes k = lanes_exponent(x);
    Lanes mantissa = x * lanes_exp2(-k);
    Lanes t = (mantissa - 1) / (mantissa + 1);
    Lanes t2 = t * t;
    Lanes series = 1 + t2 * ((Real)(1.0 / 3) + t2 * ((Real)(1.0 / 5) + t2 * (Real)(1.0 / 7)));
    return k + t * series * (Real)(2 / M_LN2);
#endif
}
