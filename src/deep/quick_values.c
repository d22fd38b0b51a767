#include "deep/quick_values.h"

#include <math.h>
#include <stdlib.h>

static double complex value_of(const Recurrence *recurrence, const ExprNode *node,
                               const double complex *values)
{
    double complex a = node->a == NO_EXPR ? 0 : values[node->a];
    double complex b = node->b == NO_EXPR ? 0 : values[node->b];
    switch (node->op) {
    case EXPR_NUMBER: {
        const Number *number = &recurrence->formula->numbers[node->n];
        return quick_complex(strtod(number->re, NULL), strtod(number->im, NULL));
    }
    case EXPR_PI:
        return M_PI;
    case EXPR_NEG:
        return -a;
    case EXPR_CONJ:
        return conj(a);
    case EXPR_REAL:
        return creal(a);
    case EXPR_IMAG:
        return cimag(a);
    case EXPR_ABS:
    case EXPR_SIZE:
        return quick_size(a);
    case EXPR_FLOOR:
        return floor(creal(a));
    case EXPR_EXP:
        return cexp(a);
    case EXPR_LOG:
        return a == 0 ? 0 : clog(quick_complex(creal(a), cimag(a) + 0.0));
    case EXPR_SQRT:
        return csqrt(quick_complex(creal(a), cimag(a) + 0.0));
    case EXPR_SIN:
        return csin(a);
    case EXPR_COS:
        return ccos(a);
    case EXPR_TAN:
        return ctan(a);
    case EXPR_IS_NEGATIVE:
        return creal(a) < 0;
    case EXPR_IS_ZERO:
        return a == 0;
    case EXPR_ADD:
        return a + b;
    case EXPR_MUL:
        return a * b;
    case EXPR_DIV:
        return a / b;
    case EXPR_PAIR:
        return quick_complex(creal(a), creal(b));
    case EXPR_SELECT:
        return a != 0 ? b : values[node->c];
    default:
        return quick_complex(node->re, node->im);
    }
}

void quick_values_run(const Recurrence *recurrence, double complex *values, const ExprList *closure,
                      int uses)
{
    for (int i = 0; i < closure->count; i++) {
        const ExprNode *node = &recurrence->pool.nodes[closure->items[i]];
        bool input = node->a == NO_EXPR && node->uses;
        if (!input && (!uses || node->uses & uses))
            values[closure->items[i]] = value_of(recurrence, node, values);
    }
}
