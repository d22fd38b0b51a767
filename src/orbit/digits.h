/* The host's arithmetic on the numbers that pieces are run in (kernel/pieces/piece_job.h). */
#pragma once

#include "kernel/pieces/piece_job.h"
#include "orbit/floatexp.h"
#include "orbit/mp_complex.h"

/* Digit k weighs the base to the power of exponent - k. */
typedef struct {
    const Digit *digits;
    int count, exponent;
} Digits;

/* Holds any floatexp. */
#define FLOATEXP_DIGITS 5

/* `bits` is always those of a digit. */

/* Enough for so many places after the point. Even. */
int digits_for(double places, int bits);
/* The places that can be trusted in so many. */
double digits_places(int count, int bits);

/* Without leading zeros. */
Digits digits_trimmed(Digits number);
/* To nearly a double's precision. */
FloatexpComplex digits_to_floatexp(Digits number, int bits);
Digits digits_from_floatexp(Digit store[FLOATEXP_DIGITS], FloatexpComplex value, int bits);
void digits_to_mp(MpComplex *value, Digits number, int bits);
/* Fills `count` digits, the first of which has the exponent given and must hold its part. */
Digits digits_from_mp(Digit *store, int count, int exponent, const MpComplex *value, int bits);

/* Copies a number whose exponent is 0 into digits of another size. */
void digits_recut(Digit *to, int count, int bits, const Digit *from, int from_count, int from_bits);

/* A sum of numbers and products, over a chosen run of digits. */
typedef struct {
    int bits;
    DigitColumn *columns;
    int count, exponent;
    bool overflowed; /* some result was too large for its digits; this stays set */
} DigitSum;

void digit_sum_begin(DigitSum *sum, int count, int exponent);
void digit_sum_add(DigitSum *sum, Digits number, int sign);
/* The product has as many digits as `a`. */
void digit_sum_add_product(DigitSum *sum, Digits a, Digits b);
/* `store` takes all the digits, and may be that of a term. The result is trimmed. */
Digits digit_sum_end(DigitSum *sum, Digit *store);
