#include "formula/functions.h"

#include "base/memory.h"
#include "base/str.h"

/* A sum whose norm is this many times less than that of the difference has lost 4 bits. */
#define CANCELLATION 256

static int identity(Dag *dag, int a)
{
    (void)dag;
    return a;
}

static int zero(Dag *dag, int a)
{
    (void)a;
    return dag_constant(dag, 0, 0);
}

static int one(Dag *dag, int a)
{
    (void)a;
    return dag_constant(dag, 1, 0);
}

static int times(Dag *dag, double re, double im, int a)
{
    return dag_binary(dag, OP_MUL, dag_constant(dag, re, im), a);
}

static int reciprocal(Dag *dag, int a)
{
    return dag_binary(dag, OP_DIV, one(dag, a), a);
}

static int cotangent(Dag *dag, int a)
{
    return reciprocal(dag, dag_unary(dag, OP_TAN, a));
}

static int hyperbolic_cotangent(Dag *dag, int a)
{
    return reciprocal(dag, dag_unary(dag, OP_TANH, a));
}

static int conjugate_cosine(Dag *dag, int a)
{
    return dag_unary(dag, OP_CONJ, dag_unary(dag, OP_COS, a));
}

static int ceiling(Dag *dag, int a)
{
    return dag_unary(dag, OP_NEG, dag_unary(dag, OP_FLOOR, dag_unary(dag, OP_NEG, a)));
}

static int nearest(Dag *dag, int a)
{
    int half = dag_constant(dag, 0.5, dag_node(dag, a)->is_real ? 0 : 0.5);
    return dag_unary(dag, OP_FLOOR, dag_binary(dag, OP_ADD, a, half));
}

/* The inverse functions take Fractint's branches, which for acos and acosh are not ISO C's. A real
 * argument counts as above the axis, though that may put its square below the cut of the root. */

/* log(a + sqrt(a^2 + unit)). Where that sum cancels, it is found from the difference: their product
 * is the unit. */
static int log_of_sum_with_root(Dag *dag, int a, double unit)
{
    int product = dag_constant(dag, unit, 0);
    int root = dag_unary(dag, OP_SQRT, dag_binary(dag, OP_ADD, dag_unary(dag, OP_SQR, a), product));
    int sum = dag_binary(dag, OP_ADD, a, root);
    int difference = dag_binary(dag, OP_SUB, root, a);
    int cancels =
        dag_binary(dag, OP_LESS, times(dag, CANCELLATION, 0, dag_unary(dag, OP_NORM, sum)),
                   dag_unary(dag, OP_NORM, difference));
    int quotient = dag_binary(dag, OP_DIV, product, difference);
    return dag_unary(dag, OP_LOG, dag_select(dag, cancels, quotient, sum));
}

static int inverse_sinh(Dag *dag, int a)
{
    return log_of_sum_with_root(dag, a, 1);
}

static int inverse_cosh(Dag *dag, int a)
{
    int square = dag_unary(dag, OP_SQR, a);
    int result = log_of_sum_with_root(dag, a, -1);
    if (!dag_node(dag, a)->is_real)
        return result;
    int negative = dag_binary(dag, OP_LESS, a, zero(dag, a));
    int below = dag_binary(dag, OP_AND, negative, dag_binary(dag, OP_LESS, square, one(dag, a)));
    return dag_select(dag, below, dag_unary(dag, OP_CONJ, result), result);
}

static int inverse_tanh(Dag *dag, int a)
{
    int above = dag_binary(dag, OP_ADD, one(dag, a), a);
    int below = dag_binary(dag, OP_SUB, one(dag, a), a);
    return times(dag, 0.5, 0, dag_unary(dag, OP_LOG, dag_binary(dag, OP_DIV, above, below)));
}

static int inverse_sine(Dag *dag, int a)
{
    int angle = times(dag, 0, -1, inverse_sinh(dag, times(dag, 0, 1, a)));
    return dag_node(dag, a)->is_real ? dag_unary(dag, OP_ABS_IM, angle) : angle;
}

static int inverse_cosine(Dag *dag, int a)
{
    return times(dag, 0, -1, inverse_cosh(dag, a));
}

static int inverse_tangent(Dag *dag, int a)
{
    int angle = times(dag, 0, 1, inverse_tanh(dag, times(dag, 0, -1, a)));
    return dag_node(dag, a)->is_real ? dag_unary(dag, OP_REAL, angle) : angle;
}

static const Function functions[] = {
    {"sin", .op = OP_SIN},
    {"cos", .op = OP_COS},
    {"tan", .op = OP_TAN},
    {"cotan", .build = cotangent},
    {"sinh", .op = OP_SINH},
    {"cosh", .op = OP_COSH},
    {"tanh", .op = OP_TANH},
    {"cotanh", .build = hyperbolic_cotangent},
    {"cosxx", .build = conjugate_cosine},
    {"exp", .op = OP_EXP},
    {"log", .op = OP_LOG},
    {"sqr", .op = OP_SQR},
    {"sqrt", .op = OP_SQRT},
    {"recip", .build = reciprocal},
    {"asin", .build = inverse_sine},
    {"acos", .build = inverse_cosine},
    {"atan", .build = inverse_tangent},
    {"asinh", .build = inverse_sinh},
    {"acosh", .build = inverse_cosh},
    {"atanh", .build = inverse_tanh},
    {"abs", .op = OP_ABS},
    {"absre", .op = OP_ABS_RE},
    {"absim", .op = OP_ABS_IM},
    {"cabs", .op = OP_CABS},
    {"conj", .op = OP_CONJ},
    {"flip", .op = OP_FLIP},
    {"real", .op = OP_REAL},
    {"imag", .op = OP_IMAG},
    {"floor", .op = OP_FLOOR},
    {"ceil", .build = ceiling},
    {"trunc", .op = OP_TRUNC},
    {"round", .build = nearest},
    {"ident", .build = identity},
    {"zero", .build = zero},
    {"one", .build = one},
};

const char *formula_function_name(int index)
{
    return index < (int)COUNT_OF(functions) ? functions[index].name : NULL;
}

const Function *function_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (str_equal_any_case(functions[i].name, name))
            return &functions[i];
    return NULL;
}

int function_apply(const Function *function, Dag *dag, int a)
{
    return function->build ? function->build(dag, a) : dag_unary(dag, function->op, a);
}
