/* Complex numbers in MPFR, by the textbook's formulas, for the oracle. A result may be an operand.
 */
#pragma once

#include <stdbool.h>

#include <mpfr.h>

typedef struct {
    mpfr_t re, im;
} Big;

/* It starts as 0. */
void big_init(Big *z, mpfr_prec_t precision);
void big_clear(Big *z);
void big_set(Big *z, const Big *a);
void big_set_parts(Big *z, double re, double im);
/* "RE" or "RE,IM". */
void big_set_text(Big *z, const char *text);
double big_modulus(const Big *z);

/* One of + - * / ^ < > <= >= == != && ||, or "," for a + ib. */
void big_operate(Big *z, const char *sign, const Big *a, const Big *b);
/* A function of the language, "-", or "|" for the modulus squared. */
void big_apply(Big *z, const char *name);
