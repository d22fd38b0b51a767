/* Substitution and differentiation. */
#include "deep/expr.h"

#include "base/memory.h"

#include <stdlib.h>

void expr_map_set(ExprMap *map, Expr from, Expr to)
{
    if (from >= map->count) {
        int count = 2 * from + 64;
        map->images = memory_resize(map->images, (size_t)count, sizeof *map->images);
        while (map->count < count)
            map->images[map->count++] = NO_EXPR;
    }
    map->images[from] = to;
}

Expr expr_map_get(const ExprMap *map, Expr from)
{
    return from < map->count ? map->images[from] : NO_EXPR;
}

void expr_map_release(ExprMap *map)
{
    free(map->images);
    *map = (ExprMap){0};
}

Expr expr_substitute(ExprPool *pool, ExprMap *map, Expr e)
{
    if (e == NO_EXPR)
        return e;
    Expr image = expr_map_get(map, e);
    if (image != NO_EXPR)
        return image;
    ExprNode node = pool->nodes[e];
    if (node.a == NO_EXPR)
        return e;
    Expr a = expr_substitute(pool, map, node.a);
    Expr b = expr_substitute(pool, map, node.b);
    Expr c = expr_substitute(pool, map, node.c);
    image = expr_apply(pool, node.op, node.n, a, b, c);
    expr_map_set(map, e, image);
    return image;
}

static Expr tail_derivative(ExprPool *pool, Tail tail, Expr u)
{
    Expr whole = expr_add(pool, u, expr_tail(pool, tail == TAIL_COS ? TAIL_SIN : tail, u));
    switch (tail) {
    case TAIL_EXP:
        return whole;
    case TAIL_SIN:
        return expr_tail(pool, TAIL_COS, u);
    case TAIL_COS:
        return expr_neg(pool, whole);
    case TAIL_TAN:
        return expr_mul(pool, whole, whole);
    default: {
        Expr square = expr_mul(pool, u, u);
        return expr_div(pool, square, expr_plus(pool, 1, expr_neg(pool, square)));
    }
    }
}

/* `slope` with the sign of `e`. */
static Expr signed_as(ExprPool *pool, Expr e, Expr slope)
{
    return expr_select(pool, expr_unary(pool, EXPR_IS_NEGATIVE, e), expr_neg(pool, slope), slope);
}

/* Of `e`, given those of its operands, which are not all 0. */
static Expr chain_rule(ExprPool *pool, Expr e, Expr da, Expr db, Expr dc)
{
    ExprNode node = pool->nodes[e];
    switch (node.op) {
    case EXPR_NEG:
    case EXPR_CONJ:
    case EXPR_REAL:
    case EXPR_IMAG:
    case EXPR_ADD:
    case EXPR_PAIR:
        return expr_apply(pool, node.op, 0, da, db, NO_EXPR);
    case EXPR_ABS:
        return signed_as(pool, node.a, da);
    case EXPR_FOLD:
        return signed_as(pool, expr_add(pool, node.a, node.b), db);
    case EXPR_EXP:
        return expr_mul(pool, e, da);
    case EXPR_LOG:
        return expr_select(pool, expr_unary(pool, EXPR_IS_ZERO, node.a), expr_real(pool, 0),
                           expr_div(pool, da, node.a));
    case EXPR_SQRT:
        return expr_select(pool, expr_unary(pool, EXPR_IS_ZERO, node.a), expr_real(pool, 0),
                           expr_div(pool, da, expr_times(pool, 2, e)));
    case EXPR_SIN:
        return expr_mul(pool, expr_unary(pool, EXPR_COS, node.a), da);
    case EXPR_COS:
        return expr_neg(pool, expr_mul(pool, expr_unary(pool, EXPR_SIN, node.a), da));
    case EXPR_TAN:
        return expr_mul(pool, expr_plus(pool, 1, expr_mul(pool, e, e)), da);
    case EXPR_TAIL:
        return expr_mul(pool, tail_derivative(pool, (Tail)node.n, node.a), da);
    case EXPR_MUL: {
        Expr first = expr_mul(pool, node.a, db);
        return expr_add(pool, first, expr_mul(pool, node.b, da));
    }
    case EXPR_DIV:
        return expr_div(pool, expr_sub(pool, da, expr_mul(pool, e, db)), node.b);
    case EXPR_SELECT:
        return expr_select(pool, node.a, db, dc);
    default:
        return expr_real(pool, 0);
    }
}

Expr expr_slope(ExprPool *pool, ExprMap *slopes, Expr e)
{
    if (e == NO_EXPR)
        return e;
    Expr slope = expr_map_get(slopes, e);
    if (slope != NO_EXPR)
        return slope;
    ExprNode node = pool->nodes[e];
    slope = expr_real(pool, 0);
    if (node.a == NO_EXPR || node.is_truth)
        return slope;
    Expr da = expr_slope(pool, slopes, node.a);
    Expr db = expr_slope(pool, slopes, node.b);
    Expr dc = expr_slope(pool, slopes, node.c);
    if (da != slope || (db != NO_EXPR && db != slope) || (dc != NO_EXPR && dc != slope))
        slope = chain_rule(pool, e, da, db, dc);
    expr_map_set(slopes, e, slope);
    return slope;
}
