/* Complex numbers in MPFR, by the textbook's formulas, for the oracle. A result may be an operand.
 */
#pragma once

#include <stdbool.h>

#include <mpfr.h>

typedef struct {
    mpfr_t re, im;
} Long;

/* It starts as 0. */
void long_init(Long *z, mpfr_prec_t precision);
void long_clear(Long *z);
void long_set(Long *z, const Long *a);
void long_set_parts(Long *z, double re, double im);
/* "RE" or "RE,IM". */
void long_set_text(Long *z, const char *text);
double long_modulus(const Long *z);

/* One of + - * / ^ < > <= >= == != && ||, or "," for a + ib. */
void long_operate(Long *z, const char *sign, const Long *a, const Long *b);
/* A function of the language, "-", or "|" for the modulus squared. */
void long_apply(Long *z, const char *name);
