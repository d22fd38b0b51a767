#include "lower/traits.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Rounding z to a float changes a step of this length by a thousandth. */
#define SHORTEST_FLOAT_STEP 5e-5
/* A Detail measures the step that passes the test, which is about the square of that. */
#define SHORTEST_DETAILED_FLOAT_STEP 9e-4
#define LARGEST_FLOAT_CONSTANT 0x1p100
#define LARGEST_FLOAT_RADIUS 0x1p60
#define LARGEST_BAILOUT 1e6
#define GENTLE_CHANGE 0.125

/* For every |z| = t * radius with t >= 1, a modulus lies between least * t^degree and most *
 * t^degree. A degree of -1 means that nothing is known. */
typedef struct {
    int degree;
    double least, most;
} Growth;

#define UNKNOWN_GROWTH ((Growth){-1, 0, 0})
#define MOST_DEGREE 4096

static Growth growth_of_sum(Growth a, Growth b)
{
    if (a.degree < b.degree)
        return growth_of_sum(b, a);
    double least =
        a.degree > b.degree ? a.least - b.most : fmax(a.least - b.most, b.least - a.most);
    return (Growth){a.degree, fmax(least, 0), a.most + b.most};
}

static Growth growth_of_power(Growth a, int n)
{
    return (Growth){a.degree * n, pow(a.least, n), pow(a.most, n)};
}

static Growth growth_of(const Node *node, const Growth *known)
{
    Growth a = known[node->a];
    Growth b = node->b == NO_NODE ? a : known[node->b];
    if (a.degree < 0 || b.degree < 0 || a.degree + b.degree > MOST_DEGREE)
        return UNKNOWN_GROWTH;
    /* clang-format off */
    switch (node->op) {
    case OP_NEG: case OP_CONJ: case OP_FLIP: case OP_ABS: case OP_ABS_RE: case OP_ABS_IM:
    case OP_CABS:               return a;
    case OP_REAL: case OP_IMAG: return (Growth){a.degree, 0, a.most};
    case OP_ADD: case OP_SUB:   return growth_of_sum(a, b);
    case OP_SQR: case OP_NORM:  return growth_of_power(a, 2);
    case OP_POWER:              return growth_of_power(a, node->n);
    case OP_MUL:                return (Growth){a.degree + b.degree, a.least * b.least, a.most * b.most};
    case OP_DIV:
        return b.degree ? UNKNOWN_GROWTH : (Growth){a.degree, a.least / b.most, a.most / b.least};
    default:
        return UNKNOWN_GROWTH;
    }
    /* clang-format on */
}

bool formula_escapes_for_good(const Formula *formula, double radius, double least_pixel,
                              double most_pixel)
{
    Growth *known = memory_zeroed((size_t)formula->node_count, sizeof *known);
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        if (node->varies == VARIES_NEVER)
            known[i] = (Growth){0, hypot(node->re, node->im), hypot(node->re, node->im)};
        else if (node->op == OP_PIXEL)
            known[i] = (Growth){0, least_pixel, most_pixel};
        else if (node->op == OP_STATE)
            known[i] = node->n == 0 ? (Growth){1, radius, radius} : UNKNOWN_GROWTH;
        else
            known[i] = growth_of(node, known);
        if (!isfinite(known[i].most))
            known[i] = UNKNOWN_GROWTH;
    }
    bool grows = true;
    for (int phase = 0; phase < formula->phase_count; phase++) {
        Growth next = known[formula->phases[phase].next[0]];
        grows &= next.degree >= 1 && next.least >= radius;
    }
    free(known);
    return grows;
}

double formula_degree(const Formula *formula)
{
    double degree = 0;
    for (int phase = 0; phase < formula->phase_count; phase++)
        degree = fmax(degree, formula->phases[phase].degree);
    return degree;
}

static bool adds_pixel(const Formula *formula, int index)
{
    const Node *node = &formula->nodes[index];
    while (node->op == OP_ADD || node->op == OP_SUB) {
        if (formula->nodes[node->b].op == OP_PIXEL)
            return true;
        node = &formula->nodes[node->a];
    }
    return node->op == OP_PIXEL;
}

bool formula_adds_pixel(const Formula *formula)
{
    bool adds = true;
    for (int phase = 0; phase < formula->phase_count; phase++)
        adds &= adds_pixel(formula, formula->phases[phase].next[0]);
    return adds;
}

static bool is_comparison(Op op)
{
    return op >= OP_LESS && op <= OP_OR;
}

/* Marks the nodes that the next z depends on, but for by way of a comparison. */
static void mark_sources(const Formula *formula, int index, bool *marks)
{
    if (index == NO_NODE || marks[index] || is_comparison(formula->nodes[index].op))
        return;
    marks[index] = true;
    const Node *node = &formula->nodes[index];
    for (int phase = 0; node->op == OP_STATE && phase < formula->phase_count; phase++)
        mark_sources(formula, formula->phases[phase].next[node->n], marks);
    mark_sources(formula, node->op == OP_SELECT ? NO_NODE : node->a, marks);
    mark_sources(formula, node->b, marks);
    mark_sources(formula, node->c, marks);
}

/* Whether a product with it may be about the other factor: it is a switch, or about 1. */
static bool is_gentle(const Formula *formula, int index)
{
    const Node *node = &formula->nodes[index];
    if (node->varies == VARIES_NEVER)
        return fabs(hypot(node->re, node->im) - 1) < GENTLE_CHANGE;
    return is_comparison(node->op) ||
           (node->op == OP_SUB && is_comparison(formula->nodes[node->b].op));
}

/* Whether a step hands the state on as a term of its next value, other than by way of z, and does
 * not just keep it. */
static bool accumulates(const Formula *formula, int state_node, bool *holds)
{
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        Op op = node->op;
        holds[i] =
            i == state_node || ((op == OP_ADD || op == OP_SUB) && holds[node->a]) ||
            ((op == OP_ADD || op == OP_SELECT) && holds[node->b]) ||
            (op == OP_SELECT && holds[node->c]) ||
            ((op == OP_MUL || op == OP_DIV) && holds[node->a] && is_gentle(formula, node->b)) ||
            (op == OP_MUL && holds[node->b] && is_gentle(formula, node->a));
        holds[i] &= i != formula->phases[0].next[0] || i == state_node;
    }
    bool grows = false;
    for (int phase = 0; phase < formula->phase_count; phase++) {
        int next = formula->phases[phase].next[formula->nodes[state_node].n];
        grows |= holds[next] && next != state_node;
    }
    return grows;
}

bool formula_drifts(const Formula *formula)
{
    bool *sources = memory_zeroed(2 * (size_t)formula->node_count, sizeof *sources);
    for (int phase = 0; phase < formula->phase_count; phase++)
        mark_sources(formula, formula->phases[phase].next[0], sources);
    bool drifts = false;
    for (int i = 0; i < formula->node_count && !drifts; i++)
        drifts = sources[i] && formula->nodes[i].op == OP_STATE && formula->nodes[i].n > 0 &&
                 accumulates(formula, i, sources + formula->node_count);
    free(sources);
    return drifts;
}

/* What a node may come to while z is within the escape radius. */
typedef struct {
    double most;  /* its size */
    double least; /* the factor by which it may be less than its terms */
} Excursion;

static bool soars(Excursion excursion)
{
    return !(excursion.most < FLT_MAX);
}

static Excursion excursion_of(const Node *node, const Excursion *known, double radius)
{
    double size = hypot(node->re, node->im);
    if (node->varies == VARIES_NEVER)
        return (Excursion){size, size > 0 ? size : 1};
    if (node->a == NO_NODE)
        return (Excursion){node->op == OP_STATE && node->n > 0 ? INFINITY : radius, 1};
    /* A product with it switches a term off, unless that has overflowed. */
    if (is_comparison(node->op))
        return (Excursion){1, 0};
    Excursion a = known[node->a];
    Excursion b = node->b == NO_NODE ? a : known[node->b];
    if (node->op >= OP_EXP && node->op <= OP_TANH)
        return (Excursion){INFINITY, node->op == OP_EXP ? 0 : a.least};
    if (node->op == OP_MUL || node->op == OP_SQR || node->op == OP_NORM)
        return (Excursion){soars(a) || soars(b) ? INFINITY : a.most * b.most, a.least * b.least};
    if (node->op == OP_POWER)
        return (Excursion){pow(a.most, node->n), pow(a.least, node->n)};
    if (node->op == OP_DIV)
        return (Excursion){soars(a) ? INFINITY : a.most / b.least, a.least / b.least};
    Excursion c = node->c == NO_NODE ? b : known[node->c];
    return (Excursion){a.most + b.most + c.most, fmin(a.least, fmin(b.least, c.least))};
}

/* Whether it may make an ordinary number of an operand that has overflowed. */
static bool undoes_overflow(const Formula *formula, const Node *node, const Excursion *known)
{
    if (node->op >= OP_EXP && node->op <= OP_TANH)
        return soars(known[node->a]);
    if (node->op != OP_MUL && node->op != OP_DIV)
        return node->op == OP_POW;
    if (node->op == OP_DIV && formula->nodes[node->b].varies != VARIES_NEVER)
        return true;
    Excursion a = known[node->a];
    Excursion b = known[node->b];
    double by_b = node->op == OP_DIV ? 1 / b.least : b.least;
    /* An exponential that has overflowed has not plunged. */
    double of_a = by_b * (a.least > 0 ? a.least : 1);
    double of_b = a.least * (b.least > 0 ? b.least : 1);
    return (soars(a) && of_a < 1 / LARGEST_FLOAT_RADIUS) ||
           (soars(b) && of_b < 1 / LARGEST_FLOAT_RADIUS);
}

bool formula_survives_overflow(const Formula *formula)
{
    if (formula_has_own_test(formula) &&
        !(formula->own_radius > 0 && formula->own_radius < LARGEST_FLOAT_RADIUS))
        return true;
    Excursion *known = memory_zeroed((size_t)formula->node_count, sizeof *known);
    bool survives = false;
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        known[i] = excursion_of(node, known, fmax(formula->own_radius, LARGEST_BAILOUT));
        survives |= node->varies != VARIES_NEVER && undoes_overflow(formula, node, known);
    }
    free(known);
    return survives;
}

bool formula_plunges(const Formula *formula)
{
    bool plunges = false;
    for (const Node *node = formula->nodes; node < formula->nodes + formula->node_count; node++)
        plunges |= node->op == OP_EXP && node->varies == VARIES_BY_STEP;
    return plunges && !formula_adds_pixel(formula);
}

/* Whether a test waits for a size to fall to a bound that is lost in the rounding of z. */
static bool is_fine_bound(const Formula *formula, int bound, int size, double shortest)
{
    const Node *node = &formula->nodes[bound];
    double finest = pow(shortest, formula->nodes[size].op == OP_NORM ? 2 : 1);
    return node->varies == VARIES_NEVER && node->re > 0 && node->re < finest;
}

bool formula_needs_doubles(const Formula *formula, double converge, bool details)
{
    double shortest = details ? SHORTEST_DETAILED_FLOAT_STEP : SHORTEST_FLOAT_STEP;
    bool needs = converge > 0 && converge < shortest;
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        double size = hypot(node->re, node->im);
        if (node->varies == VARIES_NEVER)
            needs |=
                size > LARGEST_FLOAT_CONSTANT || (size > 0 && size < 1 / LARGEST_FLOAT_CONSTANT);
        else if (node->op == OP_LESS || node->op == OP_LESS_EQUAL)
            needs |= is_fine_bound(formula, node->a, node->b, shortest) ||
                     is_fine_bound(formula, node->b, node->a, shortest);
    }
    return needs;
}
