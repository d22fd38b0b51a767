/* What each operation gives, in double arithmetic. */
#pragma once

#include "formula/formula.h"

typedef struct {
    double re, im;
} Numeric;

/* For an operation that has operands. It reads only as many as it has. */
Numeric numeric_apply(Op op, int n, Numeric a, Numeric b, Numeric c);
