/* Expressions in complex numbers, with few enough operations that each can be differentiated and
 * perturbed. A typed formula, its perturbed step and all their coefficients share one pool, in
 * which equal expressions are one. */
#pragma once

#include <stdbool.h>

typedef int Expr; /* a place in the pool; operands come before their users */
#define NO_EXPR (-1)

typedef enum {
    EXPR_CONSTANT, /* re + i im, exactly */
    EXPR_GIVEN,    /* the same, but one that a setting may change */
    EXPR_NUMBER,   /* the formula's Number n */
    EXPR_PI,
    EXPR_PIXEL,    /* the reference's position */
    EXPR_STATE,    /* its state n */
    EXPR_SHIFT,    /* a Shift */
    EXPR_REGISTER, /* what a sample carries from step to step; see expr_register */

    EXPR_NEG,
    EXPR_CONJ,
    EXPR_REAL,
    EXPR_IMAG,
    EXPR_ABS,   /* of a real */
    EXPR_FLOOR, /* of a real */
    EXPR_SIZE,  /* |re| + |im| */
    EXPR_EXP,
    EXPR_LOG, /* 0 at 0 */
    EXPR_SQRT,
    EXPR_SIN,
    EXPR_COS,
    EXPR_TAN,
    EXPR_TAIL,        /* a Tail, for an operand no larger than SMALL_ARGUMENT */
    EXPR_IS_NEGATIVE, /* of a real: 1 or 0 */
    EXPR_IS_ZERO,

    EXPR_ADD,
    EXPR_MUL,
    EXPR_DIV,
    EXPR_PAIR, /* a + i b, of reals */
    EXPR_FOLD, /* |a + b| - |a|, of reals: diffabs */

    EXPR_SELECT, /* b if a is 1, and c if it is 0 */
} ExprOp;

/* What a function's Taylor series has after its linear term. */
typedef enum { TAIL_EXP, TAIL_SIN, TAIL_COS, TAIL_TAN, TAIL_ATANH } Tail;
#define SMALL_ARGUMENT 0.5

/* A sample's offset from the reference, and a step of the lattice to the right, and up. */
typedef enum { SHIFT_SAMPLE, SHIFT_RIGHT, SHIFT_UP, SHIFTS } Shift;

/* The leaves that an expression depends on. */
enum { USES_PIXEL = 1, USES_STATE = 2, USES_SHIFT = 4, USES_REGISTER = 8, USES_POSITION = 16 };
#define USES_SAMPLE (USES_SHIFT | USES_REGISTER) /* the position is the Shift of the sample */

typedef struct {
    ExprOp op;
    Expr a, b, c;
    int n;
    double re, im;
    int uses;
    bool is_real, is_truth;
} ExprNode;

/* Starts zeroed. */
typedef struct {
    ExprNode *nodes;
    Expr *buckets; /* a hash table, twice as long as the room for nodes */
    int count, room;
} ExprPool;

void expr_pool_release(ExprPool *pool);

Expr expr_constant(ExprPool *pool, double re, double im);
Expr expr_given(ExprPool *pool, double value);
Expr expr_leaf(ExprPool *pool, ExprOp op, int n, bool is_real);
/* Any other operation, simplified. Operands that it does not have are NO_EXPR. */
Expr expr_apply(ExprPool *pool, ExprOp op, int n, Expr a, Expr b, Expr c);
bool expr_is(const ExprPool *pool, Expr e, double value);

/* A sample's offset in a state (SHIFT_SAMPLE), or the state's derivative by a step of the lattice.
 */
static inline Expr expr_register(ExprPool *pool, int state, Shift shift)
{
    return expr_leaf(pool, EXPR_REGISTER, state * SHIFTS + (int)shift, false);
}

static inline Expr expr_real(ExprPool *pool, double value)
{
    return expr_constant(pool, value, 0);
}

static inline Expr expr_unary(ExprPool *pool, ExprOp op, Expr a)
{
    return expr_apply(pool, op, 0, a, NO_EXPR, NO_EXPR);
}

static inline Expr expr_binary(ExprPool *pool, ExprOp op, Expr a, Expr b)
{
    return expr_apply(pool, op, 0, a, b, NO_EXPR);
}

static inline Expr expr_tail(ExprPool *pool, Tail tail, Expr a)
{
    return expr_apply(pool, EXPR_TAIL, (int)tail, a, NO_EXPR, NO_EXPR);
}

static inline Expr expr_select(ExprPool *pool, Expr truth, Expr chosen, Expr otherwise)
{
    return expr_apply(pool, EXPR_SELECT, 0, truth, chosen, otherwise);
}

static inline Expr expr_neg(ExprPool *pool, Expr a)
{
    return expr_unary(pool, EXPR_NEG, a);
}

static inline Expr expr_add(ExprPool *pool, Expr a, Expr b)
{
    return expr_binary(pool, EXPR_ADD, a, b);
}

static inline Expr expr_sub(ExprPool *pool, Expr a, Expr b)
{
    return expr_add(pool, a, expr_neg(pool, b));
}

static inline Expr expr_mul(ExprPool *pool, Expr a, Expr b)
{
    return expr_binary(pool, EXPR_MUL, a, b);
}

static inline Expr expr_div(ExprPool *pool, Expr a, Expr b)
{
    return expr_binary(pool, EXPR_DIV, a, b);
}

static inline Expr expr_times(ExprPool *pool, double factor, Expr a)
{
    return expr_mul(pool, expr_real(pool, factor), a);
}

static inline Expr expr_plus(ExprPool *pool, double term, Expr a)
{
    return expr_add(pool, expr_real(pool, term), a);
}

/* Re(conj(a) b) */
Expr expr_dot(ExprPool *pool, Expr a, Expr b);

/* Takes expressions to others, and remembers what it has made. Starts zeroed. */
typedef struct {
    Expr *images;
    int count;
} ExprMap;

void expr_map_set(ExprMap *map, Expr from, Expr to);
Expr expr_map_get(const ExprMap *map, Expr from); /* NO_EXPR if it has none */
void expr_map_release(ExprMap *map);

/* `e` with the map's images in place of its parts. */
Expr expr_substitute(ExprPool *pool, ExprMap *map, Expr e);
/* The derivative of `e` along a real parameter, given those of the leaves that depend on it. */
Expr expr_slope(ExprPool *pool, ExprMap *slopes, Expr e);

/* A list without repeats. Starts zeroed, and its owner frees `items`. */
typedef struct {
    Expr *items;
    int count;
} ExprList;

/* Its place in the list, or -1. */
int expr_list_find(const ExprList *list, Expr e);
int expr_list_add(ExprList *list, Expr e);
/* All that the roots are made of, themselves too, operands first. A root may be NO_EXPR. */
ExprList expr_closure(const ExprPool *pool, const Expr *roots, int count);
