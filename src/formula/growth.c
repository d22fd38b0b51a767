#include "formula/growth.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* NaN is unknown. */
static double degree_of(const Formula *formula, const Node *node, const double *degrees)
{
    if (node->op == OP_STATE)
        return node->n == 0;
    double a = degrees[node->a];
    double b = node->b == NO_NODE ? 0 : degrees[node->b];
    if (node->op >= OP_LESS && node->op <= OP_OR)
        return 0;
    /* clang-format off */
    switch (node->op) {
    case OP_ADD: case OP_SUB:  return isnan(a + b) ? NAN : fmax(a, b);
    case OP_MUL:               return a + b;
    case OP_DIV:               return a - b;
    case OP_SQR: case OP_NORM: return 2 * a;
    case OP_POWER:             return node->n * a;
    case OP_SQRT:              return a / 2;
    case OP_LOG:               return isnan(a) ? NAN : 0;
    case OP_SELECT:            return b == degrees[node->c] ? b : NAN;
    case OP_EXP: case OP_SIN: case OP_COS: case OP_TAN: case OP_SINH: case OP_COSH: case OP_TANH:
        return a <= 0 ? 0 : NAN;
    case OP_POW:
        return formula->nodes[node->b].varies == VARIES_NEVER ? a * formula->nodes[node->b].re : NAN;
    default:
        return a;
    }
    /* clang-format on */
}

double growth_degree(const Formula *formula, const Phase *phase)
{
    double *degrees = memory_zeroed((size_t)formula->node_count, sizeof(double));
    for (int i = 0; i < phase->order_count; i++)
        degrees[phase->order[i]] = degree_of(formula, &formula->nodes[phase->order[i]], degrees);
    double degree = degrees[phase->next[0]];
    free(degrees);
    return degree > 1 && isfinite(degree) ? degree : 0;
}

double growth_own_radius(const Formula *formula)
{
    const Phase *phase = &formula->phases[0];
    if (phase->test == NO_NODE)
        return 0;
    const Node *test = &formula->nodes[phase->test];
    if (test->op != OP_LESS && test->op != OP_LESS_EQUAL)
        return 0;
    const Node *size = &formula->nodes[test->a];
    const Node *bound = &formula->nodes[test->b];
    if ((size->op != OP_NORM && size->op != OP_CABS) || size->a != phase->next[0] ||
        bound->varies != VARIES_NEVER || !(bound->re > 0 && isfinite(bound->re)))
        return 0;
    return size->op == OP_NORM ? sqrt(bound->re) : bound->re;
}
