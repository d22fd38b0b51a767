/* Two-floats as the loops' number type. This is C++, for its operators, and is included by lanes.h.
 *
 * Each operation finds the rounding error of its high parts exactly, by Knuth's two-sum or by a
 * fused multiplication, and adds the low parts to that. Where operands cancel, the result keeps
 * their absolute error, as a sum of rounded numbers would. An overflow gives NaN. */
#pragma once

#include "kernel/two_float.h"

/* For a `rest` that is the smaller. 3 operations. */
KERNEL_FN TwoFloat two_float_normalised(float most, float rest)
{
    float high = most + rest;
    return TwoFloat(high, rest - (high - most));
}

/* `a` need not be normalised. 11 operations. */
KERNEL_FN TwoFloat operator+(TwoFloat a, TwoFloat b)
{
    float sum = a.high + b.high;
    float from_b = sum - a.high;
    float error = (a.high - (sum - from_b)) + (b.high - from_b);
    return two_float_normalised(sum, error + (a.low + b.low));
}

KERNEL_FN TwoFloat operator-(TwoFloat a)
{
    return TwoFloat(-a.high, -a.low);
}

KERNEL_FN TwoFloat operator-(TwoFloat a, TwoFloat b)
{
    return a + -b;
}

KERNEL_FN void operator+=(TwoFloat &a, TwoFloat b)
{
    a = a + b;
}

KERNEL_FN void operator-=(TwoFloat &a, TwoFloat b)
{
    a = a - b;
}

/* Not normalised. 4 operations. */
KERNEL_FN TwoFloat two_float_product(TwoFloat a, TwoFloat b)
{
    float product = a.high * b.high;
    float error = fmaf(a.high, b.high, -product);
    return TwoFloat(product, fmaf(a.high, b.low, fmaf(a.low, b.high, error)));
}

KERNEL_FN TwoFloat operator*(TwoFloat a, TwoFloat b)
{
    TwoFloat product = two_float_product(a, b);
    return two_float_normalised(product.high, product.low);
}

KERNEL_FN TwoFloat two_float_fma(TwoFloat a, TwoFloat b, TwoFloat c)
{
    return two_float_product(a, b) + c;
}

KERNEL_FN TwoFloat operator/(TwoFloat a, TwoFloat b)
{
    float quotient = a.high / b.high;
    return two_float_normalised(quotient, two_float_fma(-quotient, b, a).high / b.high);
}

/* Only to a float's precision, which is all that Details have. */
KERNEL_FN TwoFloat two_float_sqrt(TwoFloat a)
{
    return sqrtf(a.high);
}

KERNEL_FN bool operator<(TwoFloat a, TwoFloat b)
{
    return (a.high < b.high) | ((a.high == b.high) & (a.low < b.low));
}

KERNEL_FN bool operator>(TwoFloat a, TwoFloat b)
{
    return b < a;
}

KERNEL_FN bool operator==(TwoFloat a, TwoFloat b)
{
    return (a.high == b.high) & (a.low == b.low);
}

KERNEL_FN TwoFloat two_float_fabs(TwoFloat a)
{
    return TwoFloat(fabsf(a.high), a.high < 0 ? -a.low : a.low);
}

/* Both give `b` if `a` is NaN. */
KERNEL_FN TwoFloat two_float_fmax(TwoFloat a, TwoFloat b)
{
    return a > b ? a : b;
}

KERNEL_FN TwoFloat two_float_fmin(TwoFloat a, TwoFloat b)
{
    return a < b ? a : b;
}

KERNEL_FN TwoFloat two_float_doubled(TwoFloat a)
{
    return TwoFloat(a.high + a.high, a.low + a.low);
}

/* A sum of products, in 6 operations a term. A bias of 6 units keeps its high part above any term,
 * so that one fused multiplication finds each rounding (as in Rump, Ogita and Oishi's extraction).
 * Its error is about 2^-46 units, and at most 2^-43, for terms within 4 and sums above -2. */
struct BiasedSum {
    float high, low, bias;
};

/* `unit` is a power of two. */
KERNEL_FN BiasedSum biased_sum(TwoFloat first, float unit)
{
    float bias = 6 * unit;
    float high = first.high + bias;
    return {high, first.high - (high - bias) + first.low, bias};
}

KERNEL_FN BiasedSum biased_add(BiasedSum sum, TwoFloat a, TwoFloat b)
{
    float high = fmaf(a.high, b.high, sum.high);
    float error = fmaf(a.high, b.high, sum.high - high);
    return {high, fmaf(a.high, b.low, fmaf(a.low, b.high, sum.low)) + error, sum.bias};
}

KERNEL_FN TwoFloat biased_total(BiasedSum sum)
{
    return two_float_normalised(sum.high - sum.bias, sum.low);
}

/* The rest are as in lanes.h. They need only the high part. */

KERNEL_FN TwoFloat lanes_exp2(TwoFloat k)
{
    uint32_t bits = (uint32_t)(fmaxf(k.high, -EXPONENT_BIAS) + EXPONENT_BIAS) << (FLT_MANT_DIG - 1);
    float power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

KERNEL_FN TwoFloat lanes_exponent(TwoFloat x)
{
    uint32_t bits;
    memcpy(&bits, &x.high, sizeof bits);
    return (int)(bits >> (FLT_MANT_DIG - 1)) - EXPONENT_BIAS;
}
