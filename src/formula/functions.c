#include "formula/functions.h"

#include "base/memory.h"
#include "base/str.h"

static int identity(Graph *graph, int a)
{
    (void)graph;
    return a;
}

static int zero(Graph *graph, int a)
{
    (void)a;
    return graph_constant(graph, 0, 0);
}

static int one(Graph *graph, int a)
{
    (void)a;
    return graph_constant(graph, 1, 0);
}

static int times(Graph *graph, double re, double im, int a)
{
    return graph_binary(graph, OP_MUL, graph_constant(graph, re, im), a);
}

static int reciprocal(Graph *graph, int a)
{
    return graph_binary(graph, OP_DIV, one(graph, a), a);
}

static int cotangent(Graph *graph, int a)
{
    return reciprocal(graph, graph_unary(graph, OP_TAN, a));
}

static int hyperbolic_cotangent(Graph *graph, int a)
{
    return reciprocal(graph, graph_unary(graph, OP_TANH, a));
}

static int conjugate_cosine(Graph *graph, int a)
{
    return graph_unary(graph, OP_CONJ, graph_unary(graph, OP_COS, a));
}

static int ceiling(Graph *graph, int a)
{
    return graph_unary(graph, OP_NEG, graph_unary(graph, OP_FLOOR, graph_unary(graph, OP_NEG, a)));
}

static int nearest(Graph *graph, int a)
{
    int half = graph_constant(graph, 0.5, graph_node(graph, a)->is_real ? 0 : 0.5);
    return graph_unary(graph, OP_FLOOR, graph_binary(graph, OP_ADD, a, half));
}

/* The inverse functions take Fractint's branches, which for acos and acosh are not ISO C's. */

static int log_of_sum_with_root(Graph *graph, int a, int under_root)
{
    int sum = graph_binary(graph, OP_ADD, a, graph_unary(graph, OP_SQRT, under_root));
    return graph_unary(graph, OP_LOG, sum);
}

static int inverse_sinh(Graph *graph, int a)
{
    int square = graph_unary(graph, OP_SQR, a);
    return log_of_sum_with_root(graph, a, graph_binary(graph, OP_ADD, square, one(graph, a)));
}

static int inverse_cosh(Graph *graph, int a)
{
    int square = graph_unary(graph, OP_SQR, a);
    return log_of_sum_with_root(graph, a, graph_binary(graph, OP_SUB, square, one(graph, a)));
}

static int inverse_tanh(Graph *graph, int a)
{
    int above = graph_binary(graph, OP_ADD, one(graph, a), a);
    int below = graph_binary(graph, OP_SUB, one(graph, a), a);
    return times(graph, 0.5, 0,
                 graph_unary(graph, OP_LOG, graph_binary(graph, OP_DIV, above, below)));
}

static int inverse_sine(Graph *graph, int a)
{
    return times(graph, 0, -1, inverse_sinh(graph, times(graph, 0, 1, a)));
}

static int inverse_cosine(Graph *graph, int a)
{
    return times(graph, 0, -1, inverse_cosh(graph, a));
}

static int inverse_tangent(Graph *graph, int a)
{
    int angle = times(graph, 0, 1, inverse_tanh(graph, times(graph, 0, -1, a)));
    return graph_node(graph, a)->is_real ? graph_unary(graph, OP_REAL, angle) : angle;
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

int function_apply(const Function *function, Graph *graph, int a)
{
    return function->build ? function->build(graph, a) : graph_unary(graph, function->op, a);
}
