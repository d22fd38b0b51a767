#include "formula/formula.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Formula formula;
    atomic_int owners;
} Shared;

Formula *formula_allocate(void)
{
    Shared *shared = memory_zeroed(1, sizeof *shared);
    atomic_init(&shared->owners, 1);
    return &shared->formula;
}

const Formula *formula_share(const Formula *formula)
{
    atomic_fetch_add(&((Shared *)formula)->owners, 1);
    return formula;
}

void formula_release(const Formula *formula)
{
    Shared *shared = (Shared *)formula;
    if (!shared || atomic_fetch_sub(&shared->owners, 1) > 1)
        return;
    for (int i = 0; i < formula->number_count; i++) {
        free(formula->numbers[i].re);
        free(formula->numbers[i].im);
    }
    for (int i = 0; i < formula->phase_count; i++) {
        free(formula->phases[i].next);
        free(formula->phases[i].order);
    }
    free(formula->nodes);
    free(formula->numbers);
    free(formula->start);
    free(formula->phases);
    free(shared);
}

bool formula_same_shape(const Formula *a, const Formula *b)
{
    if (a->node_count != b->node_count || a->state_count != b->state_count ||
        a->phase_count != b->phase_count || a->c != b->c)
        return false;
    for (int i = 0; i < a->node_count; i++) {
        const Node *x = &a->nodes[i];
        const Node *y = &b->nodes[i];
        if (x->op != y->op || x->a != y->a || x->b != y->b || x->c != y->c || x->n != y->n ||
            x->is_real != y->is_real)
            return false;
    }
    size_t bytes = (size_t)a->state_count * sizeof(int);
    for (int i = 0; i < a->phase_count; i++)
        if (a->phases[i].test != b->phases[i].test ||
            memcmp(a->phases[i].next, b->phases[i].next, bytes) != 0)
            return false;
    return memcmp(a->start, b->start, bytes) == 0;
}

bool formula_same(const Formula *a, const Formula *b)
{
    if (!formula_same_shape(a, b))
        return false;
    for (int i = 0; i < a->number_count; i++)
        if (strcmp(a->numbers[i].re, b->numbers[i].re) != 0 ||
            strcmp(a->numbers[i].im, b->numbers[i].im) != 0)
            return false;
    return true;
}

const char *op_name(Op op)
{
    static const char *const names[] = {
        "number", "pi",         "pixel", "state",     "neg", "sqr",   "power", "exp",
        "log",    "sqrt",       "sin",   "cos",       "tan", "sinh",  "cosh",  "tanh",
        "conj",   "flip",       "real",  "imag",      "abs", "absre", "absim", "norm",
        "cabs",   "floor",      "trunc", "add",       "sub", "mul",   "div",   "pow",
        "less",   "less-equal", "equal", "not-equal", "and", "or",    "select"};
    _Static_assert(COUNT_OF(names) == OP_COUNT, "each operation has a name");
    return names[op];
}

static void list_states(char **text, const char *heading, const int *nodes, int count)
{
    text_append(text, "%s", heading);
    for (int i = 0; i < count; i++)
        text_append(text, " %%%d", nodes[i]);
    text_append(text, "\n");
}

char *formula_listing(const Formula *formula)
{
    char *text = NULL;
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        text_append(&text, "%%%d = %s", i, op_name(node->op));
        if (node->op == OP_NUMBER)
            text_append(&text, " %s,%s", formula->numbers[node->n].re,
                        formula->numbers[node->n].im);
        if (node->op == OP_STATE || node->op == OP_POWER)
            text_append(&text, " %d", node->n);
        const int operands[] = {node->a, node->b, node->c};
        list_states(&text, "", operands, op_arity(node->op));
    }
    list_states(&text, "start", formula->start, formula->state_count);
    for (int i = 0; i < formula->phase_count; i++)
        list_states(&text, "next", formula->phases[i].next, formula->state_count);
    if (formula_has_own_test(formula))
        list_states(&text, "test", &formula->phases[0].test, 1);
    return text;
}
