/* A point of an orbit as it leaves long arithmetic. Every arithmetic rounds it here, to the same
 * grid, so the result depends on the value alone and not on the digits that held it. */
#pragma once

#include "kernel/portable.h"

/* (x + iy) 2^exponent, with the larger part in [1, 2). Zero has FLOATEXP_ZERO_EXPONENT. */
typedef struct {
    double x, y;
    int exponent;
} FloatexpComplex;

/* whole + fraction / 2^LEADING_FRACTION_BITS, rounded down. The fraction is within about a half of
 * 0, and the whole is below 2^LEADING_WHOLE_BITS. */
typedef struct {
    int64_t whole, fraction;
} LeadingPart;

#define LEADING_FRACTION_BITS 62
#define LEADING_WHOLE_BITS 60
#define POINT_FRACTION_BITS 52

KERNEL_FN int highest_bit(uint64_t positive)
{
#ifdef __CUDA_ARCH__
    return 63 - __clzll((long long)positive);
#else
    return 63 - __builtin_clzll(positive);
#endif
}

KERNEL_FN uint64_t integer_size(int64_t value)
{
    return (uint64_t)(value < 0 ? -value : value);
}

KERNEL_FN uint64_t larger_size(int64_t x, int64_t y)
{
    return integer_size(x) > integer_size(y) ? integer_size(x) : integer_size(y);
}

/* Stores value / 2^scale, which a double holds exactly. A GeForce is spared the conversion. */
KERNEL_FN void store_mantissa(double *to, int64_t value, int scale)
{
#ifdef __CUDA_ARCH__
    uint64_t size = integer_size(value);
    int top = highest_bit(size | 1);
    uint64_t bits = (uint64_t)(1022 + top - scale) << POINT_FRACTION_BITS;
    bits += size << (63 - top) >> (63 - POINT_FRACTION_BITS);
    *(uint64_t *)to = size ? bits | (uint64_t)(value < 0) << 63 : 0;
#else
    uint64_t bits = (uint64_t)(1023 - scale) << POINT_FRACTION_BITS;
    double unit;
    memcpy(&unit, &bits, sizeof unit);
    *to = (double)value * unit;
#endif
}

/* Rounds (x + iy) 2^exponent to the last place that a double has for its larger part. The wholes
 * are not both 0. */
KERNEL_FN void round_point(FloatexpComplex *point, LeadingPart x, LeadingPart y, int exponent)
{
    int up = LEADING_WHOLE_BITS - 1 - highest_bit(integer_size(x.whole) | integer_size(y.whole));
    int64_t re = x.whole * ((int64_t)1 << up) + (x.fraction >> (LEADING_FRACTION_BITS - up));
    int64_t im = y.whole * ((int64_t)1 << up) + (y.fraction >> (LEADING_FRACTION_BITS - up));
    /* Orbits do linger at powers of two, so the grid changes a little below them. */
    uint64_t size = larger_size(re, im);
    int down = highest_bit(size + (size >> 20)) - POINT_FRACTION_BITS;
    re = (re + ((int64_t)1 << (down - 1))) >> down;
    im = (im + ((int64_t)1 << (down - 1))) >> down;
    int scale = highest_bit(integer_size(re) | integer_size(im));
    store_mantissa(&point->x, re, scale);
    store_mantissa(&point->y, im, scale);
    point->exponent = exponent - up + down + scale;
}
