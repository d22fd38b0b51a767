/* The one intermediate form of a typed formula: an immutable graph of complex values, which any
 * thread may read. Everything is bound: parameters, fn1 to fn4, the plane and a Julia set's c. What
 * is left is a function of the pixel, with no loop but the iteration itself.
 *
 *     state = start(pixel)
 *     for n = 1, 2, ...:  state = phases[(n - 1) % phase_count](state, pixel), and test it
 *
 * The standard test ends the orbit at the first n >= 1 with |z| > bailout, or with a step shorter
 * than `converge`. A formula's own test ends it at the first n whose step gives 0 for `test`.
 * Under either, a z that is not finite has escaped. */
#pragma once

#include <stdbool.h>

#define FORMULA_MAX_LENGTH 32768 /* bytes of text */
#define FORMULA_MAX_NESTING 100
#define FORMULA_MAX_NODES 8192
#define FORMULA_MAX_STATES 256
#define FORMULA_MAX_PHASES 32
#define FORMULA_MAX_WHOLE_POWER 64 /* higher ones are OP_POW */
#define FORMULA_PARAMETERS 5
#define FORMULA_FUNCTIONS 4

/* a, b and c are a node's operands. The branch cuts of OP_LOG, OP_SQRT and OP_POW lie along the
 * negative real axis, which itself has the argument +pi whatever the sign of its zero. */
typedef enum {
    /* No operands. */
    OP_NUMBER, /* Formula.numbers[n] */
    OP_PI,
    OP_PIXEL, /* the sample's position */
    OP_STATE, /* state n before this step; state 0 is z */

    /* One operand. */
    OP_NEG,
    OP_SQR,
    OP_POWER, /* a^n, for n from 3 to FORMULA_MAX_WHOLE_POWER */
    OP_EXP,
    OP_LOG, /* 0 at 0, as in Fractint */
    OP_SQRT,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_SINH,
    OP_COSH,
    OP_TANH,
    OP_CONJ,
    OP_FLIP,   /* swaps the parts */
    OP_REAL,   /* Re a */
    OP_IMAG,   /* Im a, as a real number */
    OP_ABS,    /* |Re a| + i |Im a| */
    OP_ABS_RE, /* |Re a| + i Im a */
    OP_ABS_IM, /* Re a + i |Im a| */
    OP_NORM,   /* the modulus squared */
    OP_CABS,   /* the modulus */
    OP_FLOOR,  /* of each part */
    OP_TRUNC,

    /* Two operands. */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_POW, /* exp(b log a), and 0 where a is 0 */
    /* These read the real parts alone, and give 1 or 0. */
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,

    OP_SELECT, /* b if Re a is not 0, or else c. The other may be infinite or NaN. */
    OP_COUNT,
} Op;

static inline int op_arity(Op op)
{
    return op < OP_NEG ? 0 : op < OP_ADD ? 1 : op < OP_SELECT ? 2 : 3;
}

/* How often a node's value changes. */
typedef enum { VARIES_NEVER, VARIES_BY_PIXEL, VARIES_BY_STEP } Varies;

#define NO_NODE (-1)

typedef struct {
    Op op;
    int a, b, c; /* indices of earlier nodes, or NO_NODE */
    int n;
    Varies varies;
    bool is_real;  /* its imaginary part is always 0 */
    double re, im; /* its value, in double arithmetic, if it never varies */
} Node;

/* Exact decimals, as mpfr_set_str reads them in base 10. */
typedef struct {
    char *re, *im;
} Number;

/* One step of the iteration. */
typedef struct {
    int *next;  /* for each state, the node of its new value */
    int test;   /* the formula's own test, or NO_NODE for the standard one */
    int *order; /* the nodes that vary by step and that this phase needs, ascending */
    int order_count;
    double degree; /* a large |z| grows as this power of itself; 0 if it does not, or who knows */
} Phase;

/* No two nodes are alike, and each is used. A parameter or a Julia set's c is a Number of its own,
 * so a change of value leaves the graph's shape alone, unless it is a whole exponent, decides a
 * branch, or becomes real. */
typedef struct {
    Node *nodes;
    int node_count;
    Number *numbers;
    int number_count;
    int *start; /* for each state, the node of its first value, which does not vary by step */
    int state_count;
    Phase *phases;
    int phase_count;
    int c; /* the node of a bare expression's c, or NO_NODE in a body */
    /* If the formula's own test says no more than that |z| is below a constant: that, or else 0. */
    double own_radius;
    unsigned parameters_used, functions_used; /* bit k for p(k+1) and fn(k+1) */
    bool uses_power;
    /* A body reads a variable before it sets it. That is 0 here, but in Fractint it is whatever the
     * pixel before left there. */
    bool carries_over;
    bool uses_view; /* the picture's place, size or limit, so that it holds for this view alone */
} Formula;

static inline bool formula_has_own_test(const Formula *formula)
{
    return formula->phases[0].test != NO_NODE;
}

/* Zeroed, with one owner, for the compiler to fill in. */
Formula *formula_allocate(void);
/* Each call adds an owner, and returns its argument. */
const Formula *formula_share(const Formula *formula);
/* The last owner frees it. Accepts NULL. */
void formula_release(const Formula *formula);

/* Whether the graphs are the same but for the values of their Numbers. */
bool formula_same_shape(const Formula *a, const Formula *b);
bool formula_same(const Formula *a, const Formula *b);

/* Such as "sqr". */
const char *op_name(Op op);
/* A listing of the nodes, for tests and debugging. The caller frees it. */
char *formula_listing(const Formula *formula);
