#include "formula/blank.h"

#include "base/memory.h"
#include "formula/numeric.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ROUNDS 4

/* One number at every pixel, unless it `differs`. */
typedef struct {
    Numeric number;
    bool differs;
} Value;

typedef struct {
    const Formula *formula;
    Value *values;
    Value states[FORMULA_MAX_STATES];
    bool met_pixel; /* a step has read it, if to no effect */
} Trial;

static bool is_zero(Value a)
{
    return !a.differs && a.number.re == 0 && a.number.im == 0;
}

static bool is_lost(Value a)
{
    return !a.differs && !(isfinite(a.number.re) && isfinite(a.number.im));
}

/* Where an operand differs, only a 0 or a pole can hide that. */
static Value absorbed(Op op, Value a, Value b)
{
    bool spreads = op == OP_ADD || op == OP_SUB || op == OP_MUL;
    if ((spreads && (is_lost(a) || is_lost(b))) || (op == OP_DIV && (is_lost(a) || is_zero(b))))
        return (Value){{NAN, NAN}, false};
    bool vanishes = (op == OP_MUL && is_zero(b)) ||
                    ((op == OP_MUL || op == OP_DIV || op == OP_POW) && is_zero(a));
    return (Value){.differs = !vanishes};
}

static Value evaluate(Trial *trial, const Node *node)
{
    if (node->op == OP_STATE)
        return trial->states[node->n];
    const int operands[] = {node->a, node->b, node->c};
    Value in[3] = {0};
    for (int i = 0; i < op_arity(node->op); i++)
        in[i] = trial->values[operands[i]];
    if (!in[0].differs && !in[1].differs && !in[2].differs)
        return (Value){numeric_apply(node->op, node->n, in[0].number, in[1].number, in[2].number),
                       false};
    trial->met_pixel = true;
    return absorbed(node->op, in[0], in[1]);
}

/* Returns whether the pixels still agree. Sets `moved` if a state has changed. */
static bool step(Trial *trial, const Phase *phase, bool *moved)
{
    for (int i = 0; i < phase->order_count; i++)
        trial->values[phase->order[i]] = evaluate(trial, &trial->formula->nodes[phase->order[i]]);
    bool agree = phase->test == NO_NODE || !trial->values[phase->test].differs;
    for (int i = 0; i < trial->formula->state_count; i++) {
        Value next = trial->values[phase->next[i]];
        Value *state = &trial->states[i];
        agree &= !next.differs;
        *moved |= state->differs || next.number.re != state->number.re ||
                  next.number.im != state->number.im;
        *state = next;
    }
    return agree;
}

static bool stays_alike(Trial *trial)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        bool moved = false;
        for (int i = 0; i < trial->formula->phase_count; i++) {
            bool agree = step(trial, &trial->formula->phases[i], &moved);
            if (!agree || is_lost(trial->states[0]))
                return is_lost(trial->states[0]);
        }
        if (!moved || !trial->met_pixel)
            return true;
    }
    return false;
}

bool formula_is_blank(const Formula *formula)
{
    Trial trial = {.formula = formula,
                   .values = memory_zeroed((size_t)formula->node_count, sizeof(Value))};
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        trial.values[i] = (Value){{node->re, node->im}, node->varies != VARIES_NEVER};
    }
    for (int i = 0; i < formula->state_count; i++)
        trial.states[i] = trial.values[formula->start[i]];
    bool blank = stays_alike(&trial);
    free(trial.values);
    return blank;
}
