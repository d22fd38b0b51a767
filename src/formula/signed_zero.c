#include "formula/signed_zero.h"

#include <math.h>

static bool is_on_axis(const Node *node)
{
    return node->varies == VARIES_NEVER && node->im == 0;
}

static bool is_marked(const Dag *dag, int node)
{
    return dag_node(dag, node)->op == OP_CONJ && is_on_axis(dag_node(dag, node));
}

static int unmarked(const Dag *dag, int node)
{
    return is_marked(dag, node) ? dag_node(dag, node)->a : node;
}

static Numeric signed_value(const Dag *dag, int node)
{
    const Node *constant = dag_node(dag, node);
    return (Numeric){constant->re, is_marked(dag, node) ? -0.0 : constant->im + 0.0};
}

static bool is_below_cut(const Dag *dag, int node)
{
    return is_marked(dag, node) && dag_node(dag, node)->re < 0;
}

static int with_sign(Dag *dag, int node, double im)
{
    return is_on_axis(dag_node(dag, node)) && im == 0 && signbit(im) ? dag_unary(dag, OP_CONJ, node)
                                                                     : node;
}

int signed_unary(Dag *dag, Op op, int a)
{
    int node = dag_unary(dag, op, unmarked(dag, a));
    if ((op == OP_LOG || op == OP_SQRT) && is_below_cut(dag, a))
        return dag_unary(dag, OP_CONJ, node);
    if (op == OP_CONJ && is_on_axis(dag_node(dag, a)))
        node = unmarked(dag, a);
    Numeric x = signed_value(dag, a);
    return with_sign(dag, node, op == OP_NEG || op == OP_CONJ ? -x.im : 0);
}

/* The imaginary part as Fractint works it out, which has short cuts for real operands. */
static double imaginary_part(Op op, Numeric x, Numeric y)
{
    if (op == OP_ADD || op == OP_SUB)
        return op == OP_ADD ? x.im + y.im : x.im - y.im;
    if ((op == OP_MUL || op == OP_DIV) && y.im == 0)
        return x.im * copysign(1, y.re);
    return 0;
}

int signed_binary(Dag *dag, Op op, int a, int b)
{
    int whole = 0;
    if (op == OP_POW && is_below_cut(dag, a) && !dag_whole(dag, b, &whole))
        return dag_unary(dag, OP_EXP, dag_binary(dag, OP_MUL, b, signed_unary(dag, OP_LOG, a)));
    int node = dag_binary(dag, op, unmarked(dag, a), unmarked(dag, b));
    return with_sign(dag, node, imaginary_part(op, signed_value(dag, a), signed_value(dag, b)));
}
