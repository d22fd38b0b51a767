/* The values of a recurrence's expressions in doubles, for estimates and first guesses. */
#pragma once

#include "deep/recurrence.h"
#include "orbit/mp_complex.h"

#include <complex.h>

/* As long_values_run, with a value for each expression of the pool. */
void quick_values_run(const Recurrence *recurrence, double complex *values, const ExprList *closure,
                      int uses);

static inline double quick_size(double complex z)
{
    return __builtin_fabs(creal(z)) + __builtin_fabs(cimag(z));
}

/* Unlike x + y * I, it keeps an infinite part to itself. */
static inline double complex quick_complex(double re, double im)
{
    union {
        double parts[2];
        double complex z;
    } both = {{re, im}};
    return both.z;
}

/* z / 2^exponent */
static inline double complex quick_of(const MpComplex *z, long exponent)
{
    return quick_complex(mp_mantissa(z->re, exponent), mp_mantissa(z->im, exponent));
}
