#include "deep/offsets.h"

#include "base/memory.h"
#include "deep/polynomial.h"
#include "deep/recurrence.h"

#include <stdint.h>
#include <stdlib.h>

struct Perturber {
    ExprPool *pool;
    int moving_count;
    Guards *guards;
    int known;            /* the expressions that there were at first */
    Polynomial **offsets; /* for each of them, once it is worked out */
    bool *expanded;       /* whether its offset may yet cancel with another's */
    ExprMap values[2];
};

/* An expression that lies on every path from the old state to the new has nothing to cancel with.
 */
static void find_expanded(Perturber *p, const Expr *next)
{
    const ExprPool *pool = p->pool;
    ExprList parts = expr_closure(pool, next, p->moving_count);
    /* Paths from the old state and to the new, modulo 2^64; shifted to give NO_EXPR a place. */
    uint64_t *from = memory_zeroed((size_t)pool->count + 1, sizeof *from);
    uint64_t *to = memory_zeroed((size_t)pool->count + 1, sizeof *to);
    for (int i = 0; i < parts.count; i++) {
        const ExprNode *node = &pool->nodes[parts.items[i]];
        uint64_t paths = from[node->a + 1] + from[node->b + 1] + from[node->c + 1];
        from[parts.items[i] + 1] = node->op == EXPR_STATE ? node->n < p->moving_count
                                   : node->is_truth       ? 0
                                                          : paths;
    }
    uint64_t all = 0;
    for (int s = 0; s < p->moving_count; s++) {
        to[next[s] + 1]++;
        all += from[next[s] + 1];
    }
    for (int i = parts.count - 1; i >= 0; i--) {
        Expr e = parts.items[i];
        const ExprNode *node = &pool->nodes[e];
        p->expanded[e] = node->uses & USES_STATE && from[e + 1] * to[e + 1] != all;
        const Expr operands[] = {node->a, node->b, node->c};
        for (int k = 0; k < 3 && !node->is_truth; k++)
            to[operands[k] + 1] += to[e + 1];
    }
    free(from);
    free(to);
    free(parts.items);
}

static void guard(Perturber *p, Guard added)
{
    Guards *guards = p->guards;
    if (expr_is(p->pool, added.offset, 0))
        return;
    for (int i = 0; i < guards->count; i++) {
        Guard *old = &guards->items[i];
        if (old->kind == added.kind && old->margin == added.margin && old->offset == added.offset) {
            old->of_test &= added.of_test;
            return;
        }
    }
    guards->items = memory_resize(guards->items, (size_t)guards->count + 1, sizeof(Guard));
    guards->items[guards->count++] = added;
}

static Expr kept_small(Perturber *p, Expr offset)
{
    guard(p, (Guard){GUARD_SMALL, expr_real(p->pool, SMALL_ARGUMENT), offset, false});
    return offset;
}

static const Polynomial *offset_of(Perturber *p, Expr e);

Expr perturber_offset(Perturber *p, Expr e)
{
    return polynomial_value(p->pool, offset_of(p, e));
}

static Expr reciprocal(ExprPool *pool, Expr e)
{
    return expr_div(pool, expr_real(pool, 1), e);
}

/* The offset of `e` over its value. */
static Expr relative_offset(Perturber *p, Expr e)
{
    Expr offset = perturber_offset(p, e);
    return kept_small(p, expr_mul(p->pool, reciprocal(p->pool, e), offset));
}

/* (a + u) / (b + v) - q = (u - q v) / (b + v) */
static void add_quotient(Perturber *p, Polynomial *sum, Expr e, ExprNode node)
{
    ExprPool *pool = p->pool;
    Expr inverse = reciprocal(pool, node.b);
    polynomial_add(pool, sum, inverse, offset_of(p, node.a));
    polynomial_add(pool, sum, expr_neg(pool, expr_mul(pool, e, inverse)), offset_of(p, node.b));
    if (offset_of(p, node.b)->count == 0)
        return;
    Expr t = relative_offset(p, node.b);
    Expr whole = expr_div(pool, polynomial_value(pool, sum), expr_plus(pool, 1, t));
    if (!p->expanded[e])
        sum->count = 0;
    if (p->expanded[e])
        polynomial_add_atom(pool, sum, expr_real(pool, -1), expr_mul(pool, whole, t), false);
    else
        polynomial_add_atom(pool, sum, expr_real(pool, 1), whole, true);
}

/* The logarithm and the square root, whose cut a sample must not cross. */
static void add_cut_function(Perturber *p, Polynomial *sum, Expr e, ExprNode node)
{
    ExprPool *pool = p->pool;
    Expr t = relative_offset(p, node.a);
    Expr im = expr_unary(pool, EXPR_IMAG, node.a);
    Expr on_left = expr_unary(pool, EXPR_IS_NEGATIVE, expr_unary(pool, EXPR_REAL, node.a));
    Expr margin = expr_select(pool, on_left, im, expr_unary(pool, EXPR_SIZE, node.a));
    guard(p, (Guard){GUARD_SIGN, margin, expr_unary(pool, EXPR_IMAG, perturber_offset(p, node.a)),
                     false});
    Expr slope = reciprocal(pool, node.a);
    if (node.op == EXPR_LOG) {
        /* log(1 + t) = 2 atanh(w) */
        Expr w = expr_div(pool, t, expr_plus(pool, 2, t));
        Expr tail = expr_times(pool, 2, expr_tail(pool, TAIL_ATANH, w));
        polynomial_add_atom(pool, sum, expr_real(pool, 1),
                            expr_sub(pool, tail, expr_mul(pool, t, w)), false);
    } else {
        /* sqrt(1 + t) = 1 + w = 1 + t/2 - w^2/2 */
        Expr root = expr_unary(pool, EXPR_SQRT, expr_plus(pool, 1, t));
        Expr w = expr_div(pool, t, expr_plus(pool, 1, root));
        polynomial_add_atom(pool, sum, expr_times(pool, -0.5, e), expr_mul(pool, w, w), false);
        slope = expr_times(pool, 0.5, expr_mul(pool, e, slope));
    }
    polynomial_add(pool, sum, slope, offset_of(p, node.a));
}

/* By the addition formulas. */
static void add_periodic_function(Perturber *p, Polynomial *sum, Expr e, ExprNode node)
{
    ExprPool *pool = p->pool;
    Expr u = kept_small(p, perturber_offset(p, node.a));
    Expr cosine = expr_unary(pool, EXPR_COS, node.a);
    Expr slope = e;
    Expr tail = expr_tail(pool, TAIL_EXP, u);
    if (node.op == EXPR_TAN) {
        slope = reciprocal(pool, expr_mul(pool, cosine, cosine));
        tail = expr_tail(pool, TAIL_TAN, u);
        Expr tangent = expr_add(pool, u, tail);
        Expr t = kept_small(p, expr_mul(pool, e, tangent));
        Expr below = expr_plus(pool, 1, expr_neg(pool, t));
        tail = expr_add(pool, tail, expr_div(pool, expr_mul(pool, tangent, t), below));
    } else if (node.op != EXPR_EXP) {
        slope = node.op == EXPR_SIN ? cosine : expr_neg(pool, expr_unary(pool, EXPR_SIN, node.a));
        tail = expr_tail(pool, TAIL_SIN, u);
        polynomial_add_atom(pool, sum, e, expr_tail(pool, TAIL_COS, u), false);
    }
    polynomial_add(pool, sum, slope, offset_of(p, node.a));
    polynomial_add_atom(pool, sum, slope, tail, false);
}

static bool is_norm(const ExprPool *pool, Expr e, Expr *of)
{
    const ExprNode *node = &pool->nodes[e];
    if (node->op != EXPR_REAL || pool->nodes[node->a].op != EXPR_MUL)
        return false;
    const ExprNode *product = &pool->nodes[node->a];
    *of = product->a;
    return pool->nodes[product->b].op == EXPR_CONJ && pool->nodes[product->b].a == product->a;
}

/* The offset of what is not holomorphic, which is an atom of its own. */
static Expr piecewise_offset(Perturber *p, Expr e, ExprNode node)
{
    ExprPool *pool = p->pool;
    Expr base = NO_EXPR;
    if (is_norm(pool, e, &base)) {
        Expr u = perturber_offset(p, base);
        return expr_dot(pool, expr_add(pool, expr_times(pool, 2, base), u), u);
    }
    Expr u = perturber_offset(p, node.a);
    switch (node.op) {
    case EXPR_ABS:
        return expr_binary(pool, EXPR_FOLD, node.a, u);
    case EXPR_PAIR:
        return expr_binary(pool, EXPR_PAIR, u, perturber_offset(p, node.b));
    case EXPR_SELECT: {
        Expr chosen = perturber_offset(p, node.b);
        return expr_select(pool, node.a, chosen, perturber_offset(p, node.c));
    }
    case EXPR_FLOOR: {
        Expr fraction = expr_sub(pool, node.a, e);
        guard(p, (Guard){GUARD_SIGN, fraction, u, false});
        guard(p, (Guard){GUARD_SIGN, expr_plus(pool, -1, fraction), u, false});
        return expr_real(pool, 0);
    }
    case EXPR_IS_NEGATIVE:
    case EXPR_IS_ZERO:
        guard(p, (Guard){node.op == EXPR_IS_ZERO ? GUARD_ZERO : GUARD_SIGN, node.a, u, false});
        return expr_real(pool, 0);
    default:
        return expr_unary(pool, node.op, u);
    }
}

static void add_offset(Perturber *p, Polynomial *sum, Expr e)
{
    ExprPool *pool = p->pool;
    ExprNode node = pool->nodes[e];
    Expr one = expr_real(pool, 1);
    switch (node.op) {
    case EXPR_PIXEL:
        polynomial_add_atom(pool, sum, one, expr_shift(pool, SHIFT_SAMPLE), true);
        break;
    case EXPR_STATE:
        if (node.n < p->moving_count)
            polynomial_add_atom(pool, sum, one, expr_register(pool, node.n, SHIFT_SAMPLE), true);
        break;
    case EXPR_NEG:
        polynomial_add(pool, sum, expr_real(pool, -1), offset_of(p, node.a));
        break;
    case EXPR_ADD:
        polynomial_add(pool, sum, one, offset_of(p, node.a));
        polynomial_add(pool, sum, one, offset_of(p, node.b));
        break;
    case EXPR_MUL:
        polynomial_add(pool, sum, node.b, offset_of(p, node.a));
        polynomial_add(pool, sum, node.a, offset_of(p, node.b));
        polynomial_add_product(pool, sum, offset_of(p, node.a), offset_of(p, node.b));
        break;
    case EXPR_DIV:
        add_quotient(p, sum, e, node);
        break;
    case EXPR_LOG:
    case EXPR_SQRT:
        add_cut_function(p, sum, e, node);
        break;
    case EXPR_EXP:
    case EXPR_SIN:
    case EXPR_COS:
    case EXPR_TAN:
        add_periodic_function(p, sum, e, node);
        break;
    default:
        polynomial_add_atom(pool, sum, one, piecewise_offset(p, e, node), true);
    }
}

static const Polynomial *offset_of(Perturber *p, Expr e)
{
    static const Polynomial zero;
    if (!p->pool->nodes[e].uses)
        return &zero;
    if (!p->offsets[e]) {
        Polynomial *sum = memory_zeroed(1, sizeof *sum);
        add_offset(p, sum, e);
        if (!p->expanded[e] && sum->count > 1)
            polynomial_seal(p->pool, sum);
        p->offsets[e] = sum;
    }
    return p->offsets[e];
}

Perturber *perturber_create(ExprPool *pool, const Expr *next, int moving_count, Guards *guards)
{
    Perturber *p = memory_zeroed(1, sizeof *p);
    *p = (Perturber){.pool = pool, .moving_count = moving_count, .guards = guards};
    p->known = pool->count;
    p->offsets = memory_zeroed((size_t)p->known, sizeof(Polynomial *));
    p->expanded = memory_zeroed((size_t)p->known, sizeof *p->expanded);
    find_expanded(p, next);
    for (int s = 0; s < moving_count; s++)
        offset_of(p, next[s]);
    /* The tests begin from the new offsets as they stand. */
    for (int s = 0; s < moving_count; s++)
        if (p->offsets[next[s]])
            polynomial_seal(pool, p->offsets[next[s]]);
    return p;
}

void perturber_destroy(Perturber *p)
{
    for (Expr e = 0; e < p->known; e++)
        free(p->offsets[e]);
    free((void *)p->offsets);
    free(p->expanded);
    expr_map_release(&p->values[0]);
    expr_map_release(&p->values[1]);
    free(p);
}

/* What is far smaller than the reference's norm would be lost in its offset. */
static Expr rounded_value(Perturber *p, Expr e)
{
    ExprPool *pool = p->pool;
    Expr base = NO_EXPR;
    if (pool->nodes[e].op == EXPR_NEG)
        return expr_neg(pool, rounded_value(p, pool->nodes[e].a));
    if (!is_norm(pool, e, &base))
        return expr_add(pool, e, perturber_offset(p, e));
    Expr value = rounded_value(p, base);
    return expr_dot(pool, value, value);
}

/* The difference of the two sides of a comparison. */
static Expr compared_value(Perturber *p, Expr e, bool exact)
{
    ExprPool *pool = p->pool;
    ExprNode node = pool->nodes[e];
    if (node.op != EXPR_ADD)
        return rounded_value(p, e);
    Expr side = rounded_value(p, node.a);
    Expr rounded = expr_add(pool, side, rounded_value(p, node.b));
    if (!exact)
        return rounded;
    Expr offset = perturber_offset(p, e);
    Expr excess = expr_sub(pool, expr_times(pool, 16, expr_unary(pool, EXPR_SIZE, offset)),
                           expr_unary(pool, EXPR_SIZE, side));
    return expr_select(pool, expr_unary(pool, EXPR_IS_NEGATIVE, excess), expr_add(pool, e, offset),
                       rounded);
}

Expr perturber_value(Perturber *p, Expr e, bool exact)
{
    ExprPool *pool = p->pool;
    ExprNode node = pool->nodes[e];
    Expr value = expr_map_get(&p->values[exact], e);
    if (value != NO_EXPR)
        return value;
    if (!node.is_truth || !node.uses) {
        value = rounded_value(p, e);
    } else if (node.op == EXPR_SELECT) {
        Expr condition = perturber_value(p, node.a, exact);
        Expr chosen = perturber_value(p, node.b, exact);
        value = expr_select(pool, condition, chosen, perturber_value(p, node.c, exact));
    } else if (pool->nodes[node.a].is_truth) {
        value = expr_unary(pool, node.op, perturber_value(p, node.a, exact));
    } else {
        if (exact)
            guard(p, (Guard){node.op == EXPR_IS_ZERO ? GUARD_ZERO : GUARD_SIGN, node.a,
                             perturber_offset(p, node.a), true});
        value = expr_unary(pool, node.op, compared_value(p, node.a, exact));
    }
    expr_map_set(&p->values[exact], e, value);
    return value;
}
