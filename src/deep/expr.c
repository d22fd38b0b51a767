#include "deep/expr.h"

#include "base/memory.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Constants are folded while that is exact in a float, and so in every arithmetic. */
#define MOST_FOLDED 4096
#define FOLDED_GRAIN 16

void expr_pool_release(ExprPool *pool)
{
    free(pool->nodes);
    free(pool->buckets);
    *pool = (ExprPool){0};
}

static Expr *bucket_of(const ExprPool *pool, const ExprNode *node)
{
    const int64_t words[] = {
        node->op, node->a, node->b,
        node->c,  node->n, node->op == EXPR_CONSTANT ? (int64_t)(node->re * 61 + node->im) : 0};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash + (uint64_t)words[i]) * 0x9E3779B97F4A7C15;
    for (hash >>= 32;; hash++) {
        Expr *bucket = &pool->buckets[hash % (uint64_t)(2 * pool->room)];
        if (*bucket == NO_EXPR)
            return bucket;
        const ExprNode *other = &pool->nodes[*bucket];
        if (other->op == node->op && other->a == node->a && other->b == node->b &&
            other->c == node->c && other->n == node->n && other->re == node->re &&
            other->im == node->im)
            return bucket;
    }
}

static Expr intern(ExprPool *pool, ExprNode node)
{
    if (pool->count == pool->room) {
        pool->room = pool->room ? 2 * pool->room : 256;
        size_t buckets = 2 * (size_t)pool->room;
        pool->nodes = memory_resize(pool->nodes, (size_t)pool->room, sizeof *pool->nodes);
        pool->buckets = memory_resize(pool->buckets, buckets, sizeof *pool->buckets);
        memset(pool->buckets, NO_EXPR, buckets * sizeof *pool->buckets);
        for (Expr e = 0; e < pool->count; e++)
            *bucket_of(pool, &pool->nodes[e]) = e;
    }
    Expr *bucket = bucket_of(pool, &node);
    if (*bucket == NO_EXPR) {
        *bucket = pool->count++;
        pool->nodes[*bucket] = node;
    }
    return *bucket;
}

static ExprNode leaf(ExprOp op)
{
    return (ExprNode){.op = op, .a = NO_EXPR, .b = NO_EXPR, .c = NO_EXPR};
}

Expr expr_constant(ExprPool *pool, double re, double im)
{
    ExprNode node = leaf(EXPR_CONSTANT);
    node.re = re + 0.0;
    node.im = im + 0.0;
    node.is_real = im == 0;
    node.is_truth = im == 0 && (re == 0 || re == 1);
    return intern(pool, node);
}

Expr expr_given(ExprPool *pool, double value)
{
    ExprNode node = leaf(EXPR_GIVEN);
    node.re = value;
    node.is_real = true;
    return intern(pool, node);
}

Expr expr_leaf(ExprPool *pool, ExprOp op, int n, bool is_real)
{
    ExprNode node = leaf(op);
    node.n = n;
    node.is_real = is_real;
    node.uses = op < EXPR_PIXEL ? 0 : USES_PIXEL << (op - EXPR_PIXEL);
    if (op == EXPR_SHIFT && n == SHIFT_SAMPLE)
        node.uses |= USES_POSITION;
    return intern(pool, node);
}

bool expr_is(const ExprPool *pool, Expr e, double value)
{
    const ExprNode *node = &pool->nodes[e];
    return node->op == EXPR_CONSTANT && node->re == value && node->im == 0;
}

static bool is_foldable(double x)
{
    return fabs(x) <= MOST_FOLDED && x * FOLDED_GRAIN == floor(x * FOLDED_GRAIN);
}

static Expr folded(ExprPool *pool, double re, double im)
{
    return is_foldable(re) && is_foldable(im) ? expr_constant(pool, re, im) : NO_EXPR;
}

static Expr fold_constants(ExprPool *pool, ExprOp op, ExprNode x, ExprNode y)
{
    switch (op) {
    case EXPR_NEG:
        return expr_constant(pool, -x.re, -x.im);
    case EXPR_CONJ:
        return expr_constant(pool, x.re, -x.im);
    case EXPR_REAL:
        return expr_real(pool, x.re);
    case EXPR_IMAG:
        return expr_real(pool, x.im);
    case EXPR_ABS:
    case EXPR_SIZE:
        return expr_real(pool, fabs(x.re) + fabs(x.im));
    case EXPR_IS_NEGATIVE:
        return expr_real(pool, x.re < 0);
    case EXPR_IS_ZERO:
        return expr_real(pool, x.re == 0 && x.im == 0);
    case EXPR_PAIR:
        return expr_constant(pool, x.re, y.re);
    case EXPR_ADD:
        return folded(pool, x.re + y.re, x.im + y.im);
    case EXPR_MUL:
        return folded(pool, x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re);
    default:
        return NO_EXPR;
    }
}

/* An expression as a constant times the rest. */
typedef struct {
    Expr factor, rest;
} Scaled;

static Scaled scaled_parts(ExprPool *pool, Expr e)
{
    ExprNode node = pool->nodes[e];
    if (node.op == EXPR_NEG)
        return (Scaled){expr_real(pool, -1), node.a};
    if (node.op == EXPR_MUL && pool->nodes[node.a].op == EXPR_CONSTANT)
        return (Scaled){node.a, node.b};
    return (Scaled){expr_real(pool, 1), e};
}

static Expr fold_two(ExprPool *pool, ExprOp op, Expr a, Expr b)
{
    return fold_constants(pool, op, pool->nodes[a], pool->nodes[b]);
}

static Expr simplify_sum(ExprPool *pool, Expr a, Expr b)
{
    if (expr_is(pool, a, 0))
        return b;
    Scaled x = scaled_parts(pool, a);
    Scaled y = scaled_parts(pool, b);
    Expr factor = x.rest == y.rest ? fold_two(pool, EXPR_ADD, x.factor, y.factor) : NO_EXPR;
    return factor == NO_EXPR ? NO_EXPR : expr_mul(pool, factor, x.rest);
}

/* Constant factors of a coefficient move outwards, where they need no place in a table. */
static Expr simplify_product(ExprPool *pool, Expr a, Expr b)
{
    if (expr_is(pool, a, 0))
        return a;
    if (expr_is(pool, a, 1))
        return b;
    Scaled y = scaled_parts(pool, b);
    if (pool->nodes[a].op == EXPR_CONSTANT) {
        if (y.rest == b || pool->nodes[b].op == EXPR_CONSTANT)
            return expr_is(pool, a, -1) ? expr_neg(pool, b) : NO_EXPR;
        Expr factor = fold_two(pool, EXPR_MUL, a, y.factor);
        return factor == NO_EXPR ? NO_EXPR : expr_mul(pool, factor, y.rest);
    }
    Scaled x = scaled_parts(pool, a);
    if ((x.rest == a && y.rest == b) || (pool->nodes[a].uses | pool->nodes[b].uses) & USES_SAMPLE)
        return NO_EXPR;
    Expr factor = fold_two(pool, EXPR_MUL, x.factor, y.factor);
    return factor == NO_EXPR ? NO_EXPR : expr_mul(pool, factor, expr_mul(pool, x.rest, y.rest));
}

static Expr simplify_unary(ExprPool *pool, ExprOp op, Expr a)
{
    ExprNode x = pool->nodes[a];
    switch (op) {
    case EXPR_NEG: {
        Scaled parts = scaled_parts(pool, a);
        return parts.rest == a ? NO_EXPR : expr_mul(pool, expr_neg(pool, parts.factor), parts.rest);
    }
    case EXPR_CONJ:
        return x.is_real ? a : x.op == EXPR_CONJ ? x.a : NO_EXPR;
    case EXPR_REAL:
        return x.is_real ? a : x.op == EXPR_PAIR ? x.a : NO_EXPR;
    case EXPR_IMAG:
        return x.is_real ? expr_real(pool, 0) : x.op == EXPR_PAIR ? x.b : NO_EXPR;
    case EXPR_ABS:
        return x.op == EXPR_ABS ? a : NO_EXPR;
    case EXPR_SIZE:
        return x.op == EXPR_NEG || x.op == EXPR_CONJ ? expr_unary(pool, op, x.a) : NO_EXPR;
    case EXPR_IS_ZERO:
        return x.op == EXPR_IS_ZERO && pool->nodes[x.a].is_truth ? x.a : NO_EXPR;
    case EXPR_TAIL:
        return expr_is(pool, a, 0) ? a : NO_EXPR;
    default:
        return NO_EXPR;
    }
}

static Expr simplify(ExprPool *pool, ExprOp op, Expr a, Expr b, Expr c)
{
    ExprNode x = pool->nodes[a];
    ExprNode y = pool->nodes[b == NO_EXPR ? a : b];
    if (x.op == EXPR_CONSTANT && y.op == EXPR_CONSTANT) {
        Expr value = fold_constants(pool, op, x, y);
        if (value != NO_EXPR)
            return value;
    }
    switch (op) {
    case EXPR_ADD:
        return simplify_sum(pool, a, b);
    case EXPR_MUL:
        return simplify_product(pool, a, b);
    case EXPR_DIV:
        return expr_is(pool, a, 0) || expr_is(pool, b, 1) ? a : NO_EXPR;
    case EXPR_PAIR:
        if (x.op == EXPR_REAL && y.op == EXPR_IMAG && x.a == y.a)
            return x.a;
        return expr_is(pool, b, 0) ? a : NO_EXPR;
    case EXPR_FOLD:
        return expr_is(pool, b, 0) ? b : NO_EXPR;
    case EXPR_SELECT:
        if (expr_is(pool, b, 1) && expr_is(pool, c, 0))
            return a;
        return b == c || expr_is(pool, a, 1) ? b : expr_is(pool, a, 0) ? c : NO_EXPR;
    default:
        return simplify_unary(pool, op, a);
    }
}

static bool gives_real(ExprOp op, bool operands_real)
{
    switch (op) {
    case EXPR_REAL:
    case EXPR_IMAG:
    case EXPR_SIZE:
    case EXPR_IS_ZERO:
        return true;
    case EXPR_LOG:
    case EXPR_SQRT:
    case EXPR_PAIR:
        return false;
    default:
        return operands_real;
    }
}

Expr expr_apply(ExprPool *pool, ExprOp op, int n, Expr a, Expr b, Expr c)
{
    if (op == EXPR_ADD || op == EXPR_MUL) {
        bool a_first = pool->nodes[a].op == EXPR_CONSTANT;
        bool b_first = pool->nodes[b].op == EXPR_CONSTANT;
        if (a_first == b_first ? b < a : b_first)
            return expr_apply(pool, op, n, b, a, c);
        if (expr_is(pool, b, 0) || (op == EXPR_MUL && expr_is(pool, b, 1)))
            return op == EXPR_MUL && expr_is(pool, b, 0) ? b : a;
    }
    Expr simpler = simplify(pool, op, a, b, c);
    if (simpler != NO_EXPR)
        return simpler;
    ExprNode node = {.op = op, .a = a, .b = b, .c = c, .n = n};
    const Expr operands[] = {a, b, c};
    bool real = true;
    for (int i = 0; i < 3 && operands[i] != NO_EXPR; i++) {
        node.uses |= pool->nodes[operands[i]].uses;
        real &= pool->nodes[operands[i]].is_real;
    }
    node.is_real = gives_real(op, real);
    node.is_truth = op == EXPR_IS_NEGATIVE || op == EXPR_IS_ZERO ||
                    (op == EXPR_SELECT && pool->nodes[b].is_truth && pool->nodes[c].is_truth);
    return intern(pool, node);
}

Expr expr_dot(ExprPool *pool, Expr a, Expr b)
{
    return expr_unary(pool, EXPR_REAL, expr_mul(pool, expr_unary(pool, EXPR_CONJ, a), b));
}

int expr_list_find(const ExprList *list, Expr e)
{
    for (int i = 0; i < list->count; i++)
        if (list->items[i] == e)
            return i;
    return -1;
}

int expr_list_add(ExprList *list, Expr e)
{
    int place = expr_list_find(list, e);
    if (place >= 0)
        return place;
    list->items = memory_resize(list->items, (size_t)list->count + 1, sizeof *list->items);
    list->items[list->count] = e;
    return list->count++;
}

ExprList expr_closure(const ExprPool *pool, const Expr *roots, int count)
{
    /* Shifted by one, to give NO_EXPR a place. */
    bool *needed = memory_zeroed((size_t)pool->count + 1, sizeof *needed);
    for (int i = 0; i < count; i++)
        needed[roots[i] + 1] = true;
    for (Expr e = pool->count - 1; e >= 0; e--) {
        const ExprNode *node = &pool->nodes[e];
        if (needed[e + 1])
            needed[node->a + 1] = needed[node->b + 1] = needed[node->c + 1] = true;
    }
    ExprList list = {memory_zeroed((size_t)pool->count + 1, sizeof(Expr)), 0};
    for (Expr e = 0; e < pool->count; e++)
        if (needed[e + 1])
            list.items[list.count++] = e;
    free(needed);
    return list;
}
