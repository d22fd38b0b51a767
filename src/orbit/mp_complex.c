#include "orbit/mp_complex.h"

#include <math.h>

#define ROUND MPFR_RNDN

void mp_complex_init(MpComplex *z, mpfr_prec_t precision)
{
    mpfr_inits2(precision, z->re, z->im, (mpfr_ptr)NULL);
    mpfr_set_zero(z->re, 1);
    mpfr_set_zero(z->im, 1);
}

void mp_complex_clear(MpComplex *z)
{
    mpfr_clears(z->re, z->im, (mpfr_ptr)NULL);
}

void mp_complex_mul(MpComplex *result, const MpComplex *a, const MpComplex *b, MpComplex *scratch)
{
    mpfr_mul(scratch->im, a->re, b->im, ROUND);
    mpfr_mul(scratch->re, a->im, b->re, ROUND);
    mpfr_add(scratch->im, scratch->im, scratch->re, ROUND);
    mpfr_mul(scratch->re, a->im, b->im, ROUND);
    mpfr_mul(result->re, a->re, b->re, ROUND);
    mpfr_sub(result->re, result->re, scratch->re, ROUND);
    mpfr_swap(result->im, scratch->im);
}

void mp_complex_square(MpComplex *result, const MpComplex *z, MpComplex *scratch)
{
    mpfr_add(scratch->re, z->re, z->im, ROUND);
    mpfr_sub(scratch->im, z->re, z->im, ROUND);
    mpfr_mul(result->im, z->re, z->im, ROUND);
    mpfr_mul_2ui(result->im, result->im, 1, ROUND);
    mpfr_mul(result->re, scratch->re, scratch->im, ROUND);
}

void mp_complex_cancel(MpComplex *value, const MpComplex *slope)
{
    MpComplex scratch;
    mp_complex_init(&scratch, mpfr_get_prec(value->re));
    mpfr_fmma(scratch.re, value->re, slope->re, value->im, slope->im, ROUND);
    mpfr_fmms(value->im, value->re, slope->im, value->im, slope->re, ROUND);
    mpfr_neg(value->re, scratch.re, ROUND);
    mpfr_fmma(scratch.re, slope->re, slope->re, slope->im, slope->im, ROUND);
    mpfr_div(value->re, value->re, scratch.re, ROUND);
    mpfr_div(value->im, value->im, scratch.re, ROUND);
    mp_complex_clear(&scratch);
}

static mpfr_exp_t larger_exponent(mpfr_srcptr x, mpfr_exp_t other)
{
    return mpfr_regular_p(x) && mpfr_get_exp(x) > other ? mpfr_get_exp(x) : other;
}

mpfr_exp_t mp_complex_exponent(const MpComplex *z)
{
    return larger_exponent(z->re, larger_exponent(z->im, mpfr_get_emin()));
}

double mp_complex_log2_abs(const MpComplex *z)
{
    mpfr_exp_t exponent = mp_complex_exponent(z);
    double x = mp_mantissa(z->re, exponent);
    double y = mp_mantissa(z->im, exponent);
    return 0.5 * log2(x * x + y * y) + (double)exponent;
}

double mp_mantissa(mpfr_srcptr x, mpfr_exp_t exponent)
{
    long own = 0;
    double mantissa = mpfr_get_d_2exp(&own, x, ROUND);
    return scalbln(mantissa, own - exponent);
}
