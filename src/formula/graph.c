#include "formula/graph.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 1024
/* Multiples of its inverse that are below it add and multiply without rounding. */
#define EXACT_RANGE 4096.0

Graph graph_create(void)
{
    Graph graph = {.buckets = memory_zeroed(BUCKETS, sizeof(int))};
    for (int i = 0; i < BUCKETS; i++)
        graph.buckets[i] = NO_NODE;
    return graph;
}

void graph_release(Graph *graph)
{
    for (int i = 0; i < graph->number_count; i++) {
        free(graph->numbers[i].re);
        free(graph->numbers[i].im);
    }
    free(graph->numbers);
    free(graph->entries);
    free(graph->buckets);
    *graph = (Graph){0};
}

static int *bucket_of(Graph *graph, const int *words, size_t count)
{
    unsigned hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = (hash * 31 + (unsigned)(words[i] + 1)) % 1000003;
    return &graph->buckets[hash % BUCKETS];
}

static int append(Graph *graph, Entry entry, int *bucket)
{
    if (graph->count == GRAPH_MAX_NODES) {
        graph->is_full = true;
        return 0;
    }
    if (graph->count == graph->room) {
        graph->room = 2 * graph->room + 64;
        graph->entries = memory_resize(graph->entries, (size_t)graph->room, sizeof(Entry));
        graph->numbers = memory_resize(graph->numbers, (size_t)graph->room, sizeof(Number));
    }
    entry.chain = *bucket;
    graph->entries[graph->count] = entry;
    return *bucket = graph->count++;
}

static int merge(Graph *graph, Entry entry)
{
    const Node *new = &entry.node;
    const int key[] = {(int)new->op, new->a, new->b, new->c, new->n};
    int *bucket = bucket_of(graph, key, COUNT_OF(key));
    for (int i = *bucket; i != NO_NODE; i = graph->entries[i].chain) {
        const Node *old = graph_node(graph, i);
        if (old->op == new->op && old->a == new->a && old->b == new->b && old->c == new->c &&
            old->n == new->n)
            return i;
    }
    return append(graph, entry, bucket);
}

static Entry leaf(Op op, int n, Varies varies)
{
    return (Entry){.node = {op, NO_NODE, NO_NODE, NO_NODE, n, varies, false, 0, 0},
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

static int add_number(Graph *graph, NumberText text, bool is_literal)
{
    const char *re = text.re ? text.re : "0";
    const char *im = text.im ? text.im : "0";
    const int key[] = {(int)strlen(re), re[0], re[strlen(re) / 2], re[strlen(re) - 1], im[0]};
    int *bucket = bucket_of(graph, key, COUNT_OF(key));
    for (int i = *bucket; is_literal && i != NO_NODE; i = graph->entries[i].chain) {
        if (!graph->entries[i].is_literal)
            continue;
        const Number *number = &graph->numbers[graph_node(graph, i)->n];
        if (strcmp(number->re, re) == 0 && strcmp(number->im, im) == 0)
            return i;
    }
    Entry entry = leaf(OP_NUMBER, graph->number_count, VARIES_NEVER);
    entry.node.re = strtod(re, NULL);
    entry.node.im = strtod(im, NULL);
    entry.node.is_real = significant_digits(im) == 0;
    entry.exact = (Value){exact_part(re, entry.node.re), exact_part(im, entry.node.im)};
    entry.is_literal = is_literal;
    int node = append(graph, entry, bucket);
    if (!graph->is_full)
        graph->numbers[graph->number_count++] = (Number){text_copy(re), text_copy(im)};
    return node;
}

int graph_literal(Graph *graph, NumberText text)
{
    return add_number(graph, text, true);
}

int graph_parameter(Graph *graph, NumberText text)
{
    return add_number(graph, text, false);
}

int graph_constant(Graph *graph, double re, double im)
{
    char parts[2][32];
    snprintf(parts[0], sizeof parts[0], "%.17g", re + 0.0);
    snprintf(parts[1], sizeof parts[1], "%.17g", im + 0.0);
    return graph_literal(graph, (NumberText){parts[0], parts[1]});
}

int graph_leaf(Graph *graph, Op op)
{
    Entry entry = leaf(op, 0, op == OP_PI ? VARIES_NEVER : VARIES_BY_PIXEL);
    entry.node.re = op == OP_PI ? M_PI : 0;
    entry.node.is_real = op == OP_PI;
    return merge(graph, entry);
}

int graph_state(Graph *graph, int state, bool is_real)
{
    Entry entry = leaf(OP_STATE, state, VARIES_BY_STEP);
    entry.node.is_real = is_real;
    return merge(graph, entry);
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

static Value value_of(const Entry *entry)
{
    return (Value){entry->node.re, entry->node.im};
}

static int add_operation(Graph *graph, Op op, int a, int b, int c, int n)
{
    const Entry *x = &graph->entries[a];
    const Entry *y = b == NO_NODE ? x : &graph->entries[b];
    const Entry *z = c == NO_NODE ? x : &graph->entries[c];
    Varies varies = x->node.varies > y->node.varies ? x->node.varies : y->node.varies;
    varies = z->node.varies > varies ? z->node.varies : varies;
    Entry entry = {.node = {op, a, b, c, n, varies, gives_real(op, &x->node, &y->node, &z->node)},
                   .exact = {NAN, NAN}};
    if (varies != VARIES_NEVER)
        return merge(graph, entry);

    Value value = op_apply(op, n, value_of(x), value_of(y), value_of(z));
    /* A jump is taken once, here, lest two precisions land on its two sides. */
    if ((is_truth(op) || op == OP_FLOOR || op == OP_TRUNC) && isfinite(value.re + value.im))
        return graph_constant(graph, value.re, value.im);
    entry.node.re = value.re;
    entry.node.im = entry.node.is_real ? 0 : value.im;
    if (!is_transcendental(op)) {
        Value exact = op_apply(op, n, x->exact, y->exact, z->exact);
        entry.exact = (Value){if_exact(exact.re), if_exact(exact.im)};
    }
    if (entry.node.is_real)
        entry.exact.im = 0;
    return merge(graph, entry);
}

static bool is_literally(const Graph *graph, int node, double value)
{
    const Entry *entry = &graph->entries[node];
    return entry->is_literal && entry->exact.re == value && entry->exact.im == 0;
}

int graph_unary(Graph *graph, Op op, int a)
{
    Node x = *graph_node(graph, a);
    if (x.is_real && (op == OP_REAL || op == OP_CONJ || op == OP_ABS_IM))
        return a;
    if (x.is_real && op == OP_IMAG)
        return graph_constant(graph, 0, 0);
    if (op == x.op && (op == OP_NEG || op == OP_CONJ || op == OP_FLIP))
        return x.a;
    if (op == OP_SQRT && x.op == OP_NORM)
        return graph_unary(graph, OP_CABS, x.a);
    return add_operation(graph, op, a, NO_NODE, NO_NODE, 0);
}

bool graph_whole(const Graph *graph, int node, int *value)
{
    Value exact = graph->entries[node].exact;
    if (!(exact.im == 0 && fabs(exact.re) <= FORMULA_MAX_WHOLE_POWER &&
          exact.re == floor(exact.re)))
        return false;
    *value = (int)exact.re;
    return true;
}

static int whole_power(Graph *graph, int a, int n)
{
    if (n < 0)
        return graph_binary(graph, OP_DIV, graph_constant(graph, 1, 0), whole_power(graph, a, -n));
    if (n < 2)
        return n ? a : graph_constant(graph, 1, 0);
    return n == 2 ? graph_unary(graph, OP_SQR, a)
                  : add_operation(graph, OP_POWER, a, NO_NODE, NO_NODE, n);
}

static int power(Graph *graph, int a, int b)
{
    int n = 0;
    if (graph_whole(graph, b, &n))
        return whole_power(graph, a, n);
    Node base = *graph_node(graph, a);
    if (base.op == OP_EXP && is_literally(graph, base.a, 1))
        return graph_unary(graph, OP_EXP, b);
    if (base.varies == VARIES_NEVER && (base.re != 0 || base.im != 0))
        return graph_unary(graph, OP_EXP,
                           graph_binary(graph, OP_MUL, b, graph_unary(graph, OP_LOG, a)));
    return add_operation(graph, OP_POW, a, b, NO_NODE, 0);
}

/* What is left of an operation whose second operand changes or decides all, or else NO_NODE. */
static int without_operand(Graph *graph, Op op, int a, int b)
{
    if ((op == OP_ADD || op == OP_SUB) && is_literally(graph, b, 0))
        return a;
    if ((op == OP_MUL || op == OP_DIV) && is_literally(graph, b, 1))
        return a;
    if ((op == OP_MUL || op == OP_AND) && is_literally(graph, b, 0))
        return b;
    if (op == OP_OR && is_literally(graph, b, 1))
        return b;
    if ((op == OP_AND || op == OP_OR) && is_literally(graph, b, op == OP_AND) &&
        is_truth(graph_node(graph, a)->op))
        return a;
    return NO_NODE;
}

int graph_binary(Graph *graph, Op op, int a, int b)
{
    if (op == OP_POW)
        return power(graph, a, b);
    if (op == OP_MUL && a == b)
        return graph_unary(graph, OP_SQR, a);
    bool commutes = op == OP_ADD || op == OP_MUL || (op >= OP_EQUAL && op <= OP_OR);
    int simpler = without_operand(graph, op, a, b);
    if (simpler == NO_NODE && commutes)
        simpler = without_operand(graph, op, b, a);
    if (simpler != NO_NODE)
        return simpler;
    return commutes && a > b ? add_operation(graph, op, b, a, NO_NODE, 0)
                             : add_operation(graph, op, a, b, NO_NODE, 0);
}

int graph_select(Graph *graph, int condition, int yes, int no)
{
    const Node *decider = graph_node(graph, condition);
    if (decider->varies == VARIES_NEVER)
        return decider->re != 0 ? yes : no;
    return yes == no ? yes : add_operation(graph, OP_SELECT, condition, yes, no, 0);
}

int graph_pair(Graph *graph, int a, int b)
{
    int turned = graph_node(graph, b)->is_real
                     ? graph_unary(graph, OP_FLIP, b)
                     : graph_binary(graph, OP_MUL, graph_constant(graph, 0, 1), b);
    return graph_binary(graph, OP_ADD, a, turned);
}
