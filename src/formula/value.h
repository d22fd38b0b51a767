/* What each operation gives, in double arithmetic. */
#pragma once

#include "formula/formula.h"

typedef struct {
    double re, im;
} Value;

/* For an operation that has operands. It reads only as many as it has. */
Value op_apply(Op op, int n, Value a, Value b, Value c);
