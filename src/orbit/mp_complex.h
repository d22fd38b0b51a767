/* Complex numbers in MPFR. Every result is rounded to the precision that it already has. */
#pragma once

#include <stdint.h> /* before mpfr.h, which then declares its functions of intmax_t */

#include <mpfr.h>

typedef struct {
    mpfr_t re, im;
} MpComplex;

/* Starts at 0. */
void mp_complex_init(MpComplex *z, mpfr_prec_t precision);
void mp_complex_clear(MpComplex *z);

/* The result may be a factor. `scratch` has the result's precision. */
void mp_complex_mul(MpComplex *result, const MpComplex *a, const MpComplex *b, MpComplex *scratch);
void mp_complex_square(MpComplex *result, const MpComplex *z, MpComplex *scratch);

/* Replaces `value` with the x for which value + slope * x is 0. */
void mp_complex_cancel(MpComplex *value, const MpComplex *slope);

/* Of the larger part. MPFR's least exponent at 0. */
mpfr_exp_t mp_complex_exponent(const MpComplex *z);
/* Minus infinity at 0. */
double mp_complex_log2_abs(const MpComplex *z);

/* So many bits of |whole|, fewer than 64, from `first` up. That may be negative. */
static inline int64_t mp_bit_field(mpz_srcptr whole, long first, int count)
{
    _Static_assert(GMP_NUMB_BITS == 64, "a field lies within two limbs");
    mp_size_t limb = first >> 6;
    int skipped = (int)(first & 63);
    uint64_t field = mpz_getlimbn(whole, limb) >> skipped;
    field |= mpz_getlimbn(whole, limb + 1) << 1 << (63 - skipped);
    return (int64_t)(field & (((uint64_t)1 << count) - 1));
}

/* x / 2^exponent */
double mp_mantissa(mpfr_srcptr x, mpfr_exp_t exponent);
