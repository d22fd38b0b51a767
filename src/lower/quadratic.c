#include "lower/quadratic.h"

#include "base/memory.h"

#include <stdlib.h>

/* In the cardioid and the bulb, no point of the orbit of 0 is further out than this. */
#define ORBIT_REACH 1.5

/* A polynomial in z. One of a degree above 2 stands for any other function. */
typedef struct {
    int degree;
    Cx terms[3];
} Quadratic;

#define NOT_QUADRATIC ((Quadratic){.degree = 3})

static Quadratic monomial(Builder *b, int degree, Cx coefficient)
{
    Cx zero = cx_constant(b, 0, 0);
    Quadratic result = {degree, {zero, zero, zero}};
    result.terms[degree] = coefficient;
    return result;
}

static Quadratic product(Builder *b, Quadratic x, Quadratic y)
{
    if (x.degree + y.degree > 2)
        return NOT_QUADRATIC;
    Quadratic result = monomial(b, x.degree + y.degree, cx_constant(b, 0, 0));
    for (int i = 0; i <= x.degree; i++)
        for (int k = 0; k <= y.degree; k++)
            result.terms[i + k] = cx_add(b, result.terms[i + k], cx_mul(b, x.terms[i], y.terms[k]));
    return result;
}

static Quadratic combine(Builder *b, Op op, Quadratic x, Quadratic y)
{
    if (x.degree > 2 || y.degree > 2)
        return NOT_QUADRATIC;
    if (op == OP_MUL || op == OP_SQR)
        return product(b, x, y);
    if (op != OP_NEG && op != OP_ADD && op != OP_SUB && (op != OP_DIV || y.degree > 0))
        return NOT_QUADRATIC;
    Quadratic result = {.degree = x.degree > y.degree ? x.degree : y.degree};
    for (int i = 0; i <= 2; i++)
        result.terms[i] = op == OP_NEG   ? cx_neg(b, x.terms[i])
                          : op == OP_ADD ? cx_add(b, x.terms[i], y.terms[i])
                          : op == OP_SUB ? cx_sub(b, x.terms[i], y.terms[i])
                                         : cx_div(b, x.terms[i], y.terms[0]);
    return result;
}

static Quadratic next_z(const OrbitCode *orbit)
{
    Builder *b = orbit->b;
    const Formula *formula = orbit->formula;
    Quadratic *known = memory_zeroed((size_t)formula->node_count, sizeof *known);
    for (int i = 0; i < formula->node_count; i++) {
        const Node *node = &formula->nodes[i];
        if (node->varies != VARIES_BY_STEP)
            known[i] = monomial(b, 0, orbit->values[i].at);
        else if (node->op == OP_STATE)
            known[i] = node->n == 0 ? monomial(b, 1, cx_constant(b, 1, 0)) : NOT_QUADRATIC;
        else
            known[i] =
                combine(b, node->op, known[node->a], known[node->b == NO_NODE ? node->a : node->b]);
    }
    Quadratic result = known[formula->phases[0].next[0]];
    free(known);
    return result;
}

static Value is_zero(Builder *b, Cx x)
{
    return op_equal(b, op_add(b, op_abs(b, x.re), op_abs(b, x.im)), op_real(b, 0));
}

static Value in_cardioid_or_bulb(Builder *b, Cx c)
{
    Cx from_cusp = {op_offset(b, c.re, -0.25), c.im};
    Value norm = cx_norm(b, from_cusp);
    Value cardioid = op_less(b, op_mul(b, norm, op_add(b, norm, from_cusp.re)),
                             op_scale(b, op_mul(b, c.im, c.im), 0.25));
    Value from_centre = cx_norm(b, (Cx){op_offset(b, c.re, 1), c.im});
    return op_or(b, cardioid, op_less(b, from_centre, op_real(b, 0.0625)));
}

Value quadratic_stays(const OrbitCode *orbit, double radius)
{
    Builder *b = orbit->b;
    Quadratic f = orbit->formula->phase_count == 1 ? next_z(orbit) : NOT_QUADRATIC;
    if (f.degree != 2)
        return op_bool(b, false);
    /* w = scale z + shift goes to w^2 + c. */
    Cx scale = f.terms[2];
    Cx shift = cx_scale(b, f.terms[1], op_real(b, 0.5));
    Cx c = cx_add(b, cx_mul(b, scale, f.terms[0]), cx_sub(b, shift, cx_sqr(b, shift)));
    if (value_is_shared(b, c.re) && value_is_shared(b, c.im))
        return op_bool(b, false);
    Cx w = cx_add(b, cx_mul(b, scale, orbit_code_state(orbit, 0).at), shift);
    Value critical = op_or(b, is_zero(b, w), is_zero(b, cx_sub(b, w, c)));
    Value reach = op_offset(b, op_sqrt(b, cx_norm(b, shift)), ORBIT_REACH);
    Value room = op_mul(b, op_sqrt(b, cx_norm(b, scale)), op_uniform(b, radius));
    return op_and(b, op_and(b, critical, op_less(b, reach, room)), in_cardioid_or_bulb(b, c));
}
