/* Complex numbers in a Program, each either plain or with an exponent of its own. */
#pragma once

#include "deep/expr.h"
#include "program/complex.h"

/* Operands are both plain or both wide. A wide one's mantissa is not kept normalised. */
typedef struct {
    Cx mantissa;
    Value exponent; /* an integer; NO_VALUE if it is plain */
    int drift;      /* about how many bits the mantissa may be from 1 */
} Quantity;

typedef struct {
    CxVariable mantissa;
    Variable exponent;
} QuantityVariable;

static inline Quantity quantity_plain(Cx value)
{
    return (Quantity){value, NO_VALUE, 0};
}

static inline bool quantity_is_wide(Quantity x)
{
    return x.exponent != NO_VALUE;
}

/* `x` with another mantissa of about the same size. */
static inline Quantity quantity_with(Quantity x, Cx mantissa)
{
    x.mantissa = mantissa;
    return x;
}

QuantityVariable quantity_variable(Builder *b);
Quantity quantity_get(Builder *b, QuantityVariable variable, bool wide);
/* A plain value leaves the exponent alone, which has to be 0. */
void quantity_set(Builder *b, QuantityVariable variable, Quantity x);

/* Of a value that is 0 or of an ordinary size. */
Quantity quantity_of(Builder *b, Cx value, bool wide);
Quantity quantity_normalised(Builder *b, Quantity x);
Cx quantity_to_plain(Builder *b, Quantity x);

Quantity quantity_add(Builder *b, Quantity x, Quantity y);
Quantity quantity_mul(Builder *b, Quantity x, Quantity y);
Quantity quantity_div(Builder *b, Quantity x, Quantity y);
Quantity quantity_select(Builder *b, Value condition, Quantity chosen, Quantity otherwise);
Quantity quantity_size(Builder *b, Quantity x);
/* Of a wide number, however large or small it comes out. */
Quantity quantity_exp(Builder *b, Quantity x);
/* As EXPR_FOLD and EXPR_TAIL. */
Quantity quantity_fold(Builder *b, Quantity x, Quantity change);
Quantity quantity_tail(Builder *b, Tail tail, Quantity x);

/* |re| + |im|, which is not a number if either is not. */
Value taxicab(Builder *b, Cx x);
