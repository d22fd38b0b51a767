#include "formula/dag.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 1024
/* Multiples of its inverse that are below it add and multiply without rounding. */
#define EXACT_RANGE 4096.0

Dag dag_create(void)
{
    Dag dag = {.buckets = memory_zeroed(BUCKETS, sizeof(int))};
    for (int i = 0; i < BUCKETS; i++)
        dag.buckets[i] = NO_NODE;
    return dag;
}

void dag_release(Dag *dag)
{
    for (int i = 0; i < dag->number_count; i++) {
        free(dag->numbers[i].re);
        free(dag->numbers[i].im);
    }
    free(dag->numbers);
    free(dag->entries);
    free(dag->buckets);
    *dag = (Dag){0};
}

static int *bucket_of(Dag *dag, const int *words, size_t count)
{
    unsigned hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash * 31 + (unsigned)(words[i] + 1)) % 1000003;
    return &dag->buckets[hash % BUCKETS];
}

static int append(Dag *dag, DagEntry entry, int *bucket)
{
    if (dag->count == DAG_MAX_NODES) {
        dag->is_full = true;
        return 0;
    }
    if (dag->count == dag->room) {
        dag->room = 2 * dag->room + 64;
        dag->entries = memory_resize(dag->entries, (size_t)dag->room, sizeof(DagEntry));
        dag->numbers = memory_resize(dag->numbers, (size_t)dag->room, sizeof(Number));
    }
    entry.chain = *bucket;
    dag->entries[dag->count] = entry;
    return *bucket = dag->count++;
}

static int merge(Dag *dag, DagEntry entry)
{
    const Node *new = &entry.node;
    const int key[] = {(int)new->op, new->a, new->b, new->c, new->n};
    int *bucket = bucket_of(dag, key, COUNT_OF(key));
    for (int i = *bucket; i != NO_NODE; i = dag->entries[i].chain) {
        const Node *old = dag_node(dag, i);
        if (old->op == new->op && old->a == new->a && old->b == new->b && old->c == new->c &&
            old->n == new->n && old->is_real == new->is_real)
            return i;
    }
    return append(dag, entry, bucket);
}

static DagEntry leaf(Op op, int n, Varies varies)
{
    return (DagEntry){.node = {op, NO_NODE, NO_NODE, NO_NODE, n, varies, false, 0, 0},
                      .exact = {NAN, NAN}};
}

/* Numbers. */

static int significant_digits(const char *text)
{
    size_t end = strcspn(text, "eE");
    size_t first = strcspn(text, "123456789");
    while (end > first && !strchr("123456789", text[end - 1]))
        end--;
    return end > first ? (int)(end - first) : 0;
}

static double if_exact(double part)
{
    return fabs(part) < EXACT_RANGE && floor(part * EXACT_RANGE) == part * EXACT_RANGE ? part : NAN;
}

static double exact_part(const char *text, double value)
{
    int digits = significant_digits(text);
    return digits <= DBL_DIG && (value != 0 || digits == 0) ? if_exact(value) : NAN;
}

static int add_number(Dag *dag, NumberText text, bool is_literal)
{
    const char *re = text.re ? text.re : "0";
    const char *im = text.im ? text.im : "0";
    const int key[] = {(int)strlen(re), re[0], re[strlen(re) / 2], re[strlen(re) - 1], im[0]};
    int *bucket = bucket_of(dag, key, COUNT_OF(key));
    for (int i = *bucket; is_literal && i != NO_NODE; i = dag->entries[i].chain) {
        if (!dag->entries[i].is_literal)
            continue;
        const Number *number = &dag->numbers[dag_node(dag, i)->n];
        if (strcmp(number->re, re) == 0 && strcmp(number->im, im) == 0)
            return i;
    }
    DagEntry entry = leaf(OP_NUMBER, dag->number_count, VARIES_NEVER);
    entry.node.re = strtod(re, NULL);
    entry.node.im = strtod(im, NULL);
    entry.node.is_real = significant_digits(im) == 0;
    entry.exact = (Numeric){exact_part(re, entry.node.re), exact_part(im, entry.node.im)};
    entry.is_literal = is_literal;
    int node = append(dag, entry, bucket);
    if (!dag->is_full)
        dag->numbers[dag->number_count++] = (Number){text_copy(re), text_copy(im)};
    return node;
}

int dag_literal(Dag *dag, NumberText text)
{
    return add_number(dag, text, true);
}

int dag_parameter(Dag *dag, NumberText text)
{
    return add_number(dag, text, false);
}

int dag_constant(Dag *dag, double re, double im)
{
    char parts[2][32];
    snprintf(parts[0], sizeof parts[0], "%.17g", re + 0.0);
    snprintf(parts[1], sizeof parts[1], "%.17g", im + 0.0);
    return dag_literal(dag, (NumberText){parts[0], parts[1]});
}

int dag_leaf(Dag *dag, Op op)
{
    DagEntry entry = leaf(op, 0, op == OP_PI ? VARIES_NEVER : VARIES_BY_PIXEL);
    entry.node.re = op == OP_PI ? M_PI : 0;
    entry.node.is_real = op == OP_PI;
    return merge(dag, entry);
}

int dag_state(Dag *dag, int state, bool is_real)
{
    DagEntry entry = leaf(OP_STATE, state, VARIES_BY_STEP);
    entry.node.is_real = is_real;
    return merge(dag, entry);
}

/* Operations. */

static bool is_truth(Op op)
{
    return op >= OP_LESS && op <= OP_OR;
}

static bool is_transcendental(Op op)
{
    return (op >= OP_EXP && op <= OP_TANH) || op == OP_POW || op == OP_CABS;
}

static bool gives_real(Op op, const Node *a, const Node *b, const Node *c)
{
    if (op == OP_REAL || op == OP_IMAG || op == OP_NORM || op == OP_CABS || is_truth(op))
        return true;
    if (op == OP_SELECT)
        return b->is_real && c->is_real;
    if (op == OP_LOG || op == OP_SQRT || op == OP_POW)
        return a->is_real && b->is_real &&
               (a->op == OP_NORM || a->op == OP_CABS || a->op == OP_ABS || a->op == OP_EXP ||
                (a->varies == VARIES_NEVER && a->re > 0));
    return op != OP_FLIP && a->is_real && b->is_real;
}

static Numeric value_of(const DagEntry *entry)
{
    return (Numeric){entry->node.re, entry->node.im};
}

static int add_operation(Dag *dag, Op op, int a, int b, int c, int n)
{
    const DagEntry *x = &dag->entries[a];
    const DagEntry *y = b == NO_NODE ? x : &dag->entries[b];
    const DagEntry *z = c == NO_NODE ? x : &dag->entries[c];
    Varies varies = x->node.varies > y->node.varies ? x->node.varies : y->node.varies;
    varies = z->node.varies > varies ? z->node.varies : varies;
    DagEntry entry = {
        .node = {op, a, b, c, n, varies, gives_real(op, &x->node, &y->node, &z->node), 0, 0},
        .exact = {NAN, NAN}};
    if (varies != VARIES_NEVER)
        return merge(dag, entry);

    Numeric value = numeric_apply(op, n, value_of(x), value_of(y), value_of(z));
    /* A jump is taken once, here, lest two precisions land on its two sides. */
    if ((is_truth(op) || op == OP_FLOOR || op == OP_TRUNC) && isfinite(value.re + value.im))
        return dag_constant(dag, value.re, value.im);
    entry.node.re = value.re;
    entry.node.im = entry.node.is_real ? 0 : value.im;
    if (!is_transcendental(op)) {
        Numeric exact = numeric_apply(op, n, x->exact, y->exact, z->exact);
        entry.exact = (Numeric){if_exact(exact.re), if_exact(exact.im)};
    }
    if (entry.node.is_real)
        entry.exact.im = 0;
    return merge(dag, entry);
}

static bool is_literally(const Dag *dag, int node, double value)
{
    const DagEntry *entry = &dag->entries[node];
    return entry->is_literal && entry->exact.re == value && entry->exact.im == 0;
}

int dag_unary(Dag *dag, Op op, int a)
{
    Node x = *dag_node(dag, a);
    if (x.is_real && (op == OP_REAL || op == OP_ABS_IM))
        return a;
    /* A constant keeps its conjugation, for signed_zero.h. */
    if (x.is_real && op == OP_CONJ && x.varies != VARIES_NEVER)
        return a;
    if (x.is_real && op == OP_IMAG)
        return dag_constant(dag, 0, 0);
    if (op == x.op && (op == OP_NEG || op == OP_CONJ || op == OP_FLIP))
        return x.a;
    if (op == OP_SQRT && x.op == OP_NORM)
        return dag_unary(dag, OP_CABS, x.a);
    return add_operation(dag, op, a, NO_NODE, NO_NODE, 0);
}

bool dag_whole(const Dag *dag, int node, int *value)
{
    Numeric exact = dag->entries[node].exact;
    if (!(exact.im == 0 && fabs(exact.re) <= FORMULA_MAX_WHOLE_POWER &&
          exact.re == floor(exact.re)))
        return false;
    *value = (int)exact.re;
    return true;
}

static int whole_power(Dag *dag, int a, int n)
{
    if (n < 0)
        return dag_binary(dag, OP_DIV, dag_constant(dag, 1, 0), whole_power(dag, a, -n));
    if (n < 2)
        return n ? a : dag_constant(dag, 1, 0);
    return n == 2 ? dag_unary(dag, OP_SQR, a)
                  : add_operation(dag, OP_POWER, a, NO_NODE, NO_NODE, n);
}

static int power(Dag *dag, int a, int b)
{
    int n = 0;
    if (dag_whole(dag, b, &n))
        return whole_power(dag, a, n);
    Node base = *dag_node(dag, a);
    if (base.op == OP_EXP && is_literally(dag, base.a, 1))
        return dag_unary(dag, OP_EXP, b);
    if (base.varies == VARIES_NEVER && (base.re != 0 || base.im != 0))
        return dag_unary(dag, OP_EXP, dag_binary(dag, OP_MUL, b, dag_unary(dag, OP_LOG, a)));
    return add_operation(dag, OP_POW, a, b, NO_NODE, 0);
}

/* What is left of an operation whose second operand changes or decides all, or else NO_NODE. */
static int without_operand(Dag *dag, Op op, int a, int b)
{
    if ((op == OP_ADD || op == OP_SUB) && is_literally(dag, b, 0))
        return a;
    if ((op == OP_MUL || op == OP_DIV) && is_literally(dag, b, 1))
        return a;
    if ((op == OP_MUL || op == OP_AND) && is_literally(dag, b, 0))
        return b;
    if (op == OP_OR && is_literally(dag, b, 1))
        return b;
    if ((op == OP_AND || op == OP_OR) && is_literally(dag, b, op == OP_AND) &&
        is_truth(dag_node(dag, a)->op))
        return a;
    return NO_NODE;
}

int dag_binary(Dag *dag, Op op, int a, int b)
{
    if (op == OP_POW)
        return power(dag, a, b);
    if (op == OP_MUL && a == b)
        return dag_unary(dag, OP_SQR, a);
    bool commutes = op == OP_ADD || op == OP_MUL || (op >= OP_EQUAL && op <= OP_OR);
    int simpler = without_operand(dag, op, a, b);
    if (simpler == NO_NODE && commutes)
        simpler = without_operand(dag, op, b, a);
    if (simpler != NO_NODE)
        return simpler;
    return commutes && a > b ? add_operation(dag, op, b, a, NO_NODE, 0)
                             : add_operation(dag, op, a, b, NO_NODE, 0);
}

int dag_select(Dag *dag, int condition, int yes, int no)
{
    const Node *decider = dag_node(dag, condition);
    if (decider->varies == VARIES_NEVER)
        return decider->re != 0 ? yes : no;
    return yes == no ? yes : add_operation(dag, OP_SELECT, condition, yes, no, 0);
}

int dag_pair(Dag *dag, int a, int b)
{
    int turned = dag_node(dag, b)->is_real ? dag_unary(dag, OP_FLIP, b)
                                           : dag_binary(dag, OP_MUL, dag_constant(dag, 0, 1), b);
    return dag_binary(dag, OP_ADD, a, turned);
}
