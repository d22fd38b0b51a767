#include "deep/asymptotes.h"

#include <stdlib.h>

typedef struct {
    ExprPool *pool;
    double side; /* the tangent tends to this times i */
    ExprMap values, rests;
} Splitter;

static Asymptote split(Splitter *s, Expr e);

/* tan a = i - 2i q / (1 + q), with q = exp(2i a); and the same with -i. */
static Asymptote split_tangent(Splitter *s, Expr a)
{
    ExprPool *pool = s->pool;
    Expr q = expr_unary(pool, EXPR_EXP, expr_mul(pool, expr_constant(pool, 0, 2 * s->side), a));
    Expr share = expr_div(pool, q, expr_plus(pool, 1, q));
    Expr rest = expr_mul(pool, expr_constant(pool, 0, -2 * s->side), share);
    return (Asymptote){expr_constant(pool, 0, s->side), rest};
}

static Asymptote split_operation(Splitter *s, Expr e, ExprNode node)
{
    ExprPool *pool = s->pool;
    Asymptote whole = {expr_real(pool, 0), e};
    if (node.op == EXPR_TAN)
        return split_tangent(s, node.a);
    if (node.op != EXPR_NEG && (node.op < EXPR_ADD || node.op > EXPR_DIV))
        return whole;
    Asymptote a = split(s, node.a);
    Asymptote b = node.op == EXPR_NEG ? a : split(s, node.b);
    if (node.op == EXPR_DIV && expr_is(pool, b.value, 0))
        return whole;
    Expr value = expr_binary(pool, node.op, a.value, node.op == EXPR_NEG ? NO_EXPR : b.value);
    if (node.op == EXPR_NEG)
        return (Asymptote){value, expr_neg(pool, a.rest)};
    if (node.op == EXPR_ADD)
        return (Asymptote){value, expr_add(pool, a.rest, b.rest)};
    Expr second = expr_add(pool, b.value, b.rest);
    if (node.op == EXPR_DIV)
        return (Asymptote){
            value, expr_div(pool, expr_sub(pool, a.rest, expr_mul(pool, value, b.rest)), second)};
    Expr first = expr_mul(pool, a.value, b.rest);
    return (Asymptote){value, expr_add(pool, first, expr_mul(pool, a.rest, second))};
}

static Asymptote split(Splitter *s, Expr e)
{
    ExprNode node = s->pool->nodes[e];
    if (!(node.uses & USES_STATE))
        return (Asymptote){e, expr_real(s->pool, 0)};
    if (expr_map_get(&s->values, e) == NO_EXPR) {
        Asymptote parts = split_operation(s, e, node);
        expr_map_set(&s->values, e, parts.value);
        expr_map_set(&s->rests, e, parts.rest);
    }
    return (Asymptote){expr_map_get(&s->values, e), expr_map_get(&s->rests, e)};
}

int asymptotes_of(ExprPool *pool, Expr next, Asymptote *found)
{
    ExprList parts = expr_closure(pool, &next, 1);
    int count = 0;
    for (int i = 0; i < parts.count && count < MOST_ASYMPTOTES; i++) {
        const ExprNode *node = &pool->nodes[parts.items[i]];
        if (node->uses & USES_STATE && (node->op == EXPR_TAN || node->op == EXPR_EXP))
            count = node->op == EXPR_TAN ? 2 : 1;
    }
    free(parts.items);
    for (int i = 0; i < count; i++) {
        Splitter splitter = {.pool = pool, .side = i ? -1 : 1};
        found[i] = split(&splitter, next);
        expr_map_release(&splitter.values);
        expr_map_release(&splitter.rests);
    }
    return count == 2 && found[0].value == found[1].value ? 1 : count;
}
