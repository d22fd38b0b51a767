/* Polynomials without a constant term, in atoms: expressions of a sample that are small while it is
 * near the reference. The coefficients are expressions of the reference. */
#pragma once

#include "deep/expr.h"

/* Beyond these an expansion costs too much, and loses too much where offsets are large. */
#define POLYNOMIAL_MOST_DEGREE 5
#define POLYNOMIAL_MOST_TERMS 16

typedef struct {
    Expr coefficient;
    int degree;
    Expr atoms[POLYNOMIAL_MOST_DEGREE]; /* ascending */
    bool linear;                        /* it shrinks no faster than the offsets do */
} Term;

/* Zeroed, it is 0. */
typedef struct {
    int count;
    Term terms[2 * POLYNOMIAL_MOST_TERMS + 1];
} Polynomial;

/* Adds coefficient * atom. */
void polynomial_add_atom(ExprPool *pool, Polynomial *sum, Expr coefficient, Expr atom, bool linear);
/* Adds factor * p. */
void polynomial_add(ExprPool *pool, Polynomial *sum, Expr factor, const Polynomial *p);
/* Adds p * q, multiplied out if that is within the limits. */
void polynomial_add_product(ExprPool *pool, Polynomial *sum, const Polynomial *p,
                            const Polynomial *q);
/* Makes one atom of it all. */
void polynomial_seal(ExprPool *pool, Polynomial *p);
/* By Horner's rule. */
Expr polynomial_value(ExprPool *pool, const Polynomial *p);
