#include "support/graph_orbit.h"

#include "base/memory.h"

#include <stdlib.h>

static Numeric operand(const Numeric *values, int node)
{
    return node == NO_NODE ? (Numeric){0, 0} : values[node];
}

/* It drops the imaginary part of a node that claims to be real, as a back end may. */
static Numeric evaluate(const Node *node, const Numeric *values, const Numeric *states,
                        Numeric pixel)
{
    Numeric value = pixel;
    if (node->varies == VARIES_NEVER)
        value = (Numeric){node->re, node->im};
    else if (node->op == OP_STATE)
        value = states[node->n];
    else if (node->op != OP_PIXEL)
        value = numeric_apply(node->op, node->n, operand(values, node->a), operand(values, node->b),
                              operand(values, node->c));
    return (Numeric){value.re, node->is_real ? 0 : value.im};
}

Numeric graph_orbit(const Formula *formula, Numeric pixel, int steps, int *taken)
{
    Numeric *values = memory_zeroed((size_t)formula->node_count, sizeof(Numeric));
    Numeric states[FORMULA_MAX_STATES] = {{0}};
    for (int i = 0; i < formula->node_count; i++)
        if (formula->nodes[i].varies != VARIES_BY_STEP)
            values[i] = evaluate(&formula->nodes[i], values, states, pixel);
    for (int state = 0; state < formula->state_count; state++)
        states[state] = values[formula->start[state]];
    int n = 0;
    for (bool going = true; going && n < steps; n++) {
        const Phase *phase = &formula->phases[n % formula->phase_count];
        for (const int *i = phase->order; i < phase->order + phase->order_count; i++)
            values[*i] = evaluate(&formula->nodes[*i], values, states, pixel);
        for (int state = 0; state < formula->state_count; state++)
            states[state] = values[phase->next[state]];
        going = phase->test == NO_NODE || values[phase->test].re != 0;
    }
    free(values);
    if (taken)
        *taken = n;
    return states[0];
}
