/* Adds an operation to the graph, in its simplest form. Signs move outwards, where a sum or a fused
 * product takes them for nothing. */
#include "program/builder.h"
#include "program/graph.h"

#include <assert.h>
#include <float.h>

static int greatest_exponent(int float_bits)
{
    return (float_bits == 32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
}

static double whole_result(Opcode op, int32_t x, int32_t y)
{
    switch (op) {
    case INS_SHIFT_LEFT:
        return (int32_t)((uint32_t)x << (y & 31));
    case INS_SHIFT_RIGHT:
        return x >> (y & 31);
    case INS_AND:
        return x & y;
    case INS_OR:
        return x | y;
    default:
        return x ^ y;
    }
}

/* Before rounding. */
static double result_of(Opcode op, ValueType type, int float_bits, const double *operands)
{
    double x = operands[0];
    double y = operands[1];
    int most = greatest_exponent(float_bits);
    switch (op) {
    case INS_ADD:
        return x + y;
    case INS_SUB:
        return x - y;
    case INS_MUL:
        return x * y;
    case INS_NEG:
        return -x;
    case INS_ABS:
        return fabs(x);
    case INS_MIN:
        return fmin(x, y);
    case INS_MAX:
        return fmax(x, y);
    case INS_LESS:
        return x < y;
    case INS_LESS_EQUAL:
        return x <= y;
    case INS_EQUAL:
        return x == y;
    case INS_FMA:
        return fma(x, y, operands[2]);
    case INS_DIV:
        return x / y;
    case INS_SQRT:
        return sqrt(x);
    case INS_ROUGH_LOG2:
        return fmax(fmin(log2(x), most), -most);
    case INS_ROUND:
        return rint(x);
    case INS_EXPONENT:
        return fmax(fmin(logb(x), most + 1), -most);
    case INS_TO_INT:
    case INS_TO_REAL:
        return x;
    case INS_POW2:
        return x <= -most ? 0 : ldexp(1, (int)fmin(x, most));
    case INS_NOT:
        return type == TYPE_BOOL ? x == 0 : -1 - x;
    case INS_SELECT:
        return x != 0 ? y : operands[2];
    default:
        return whole_result(op, (int32_t)x, (int32_t)y);
    }
}

static double in_type(double number, ValueType type, int float_bits)
{
    if (type == TYPE_REAL)
        return float_bits == 32 ? (float)number : number;
    return number >= INT32_MIN && number <= INT32_MAX ? trunc(number) : 0;
}

static ValueType result_type(const Builder *b, Opcode op, Value x, Value y)
{
    if (op == INS_SELECT) {
        assert(value_type(b, x) == TYPE_BOOL);
        return value_type(b, y);
    }
    ValueType type = value_type(b, x);
    assert(y == NO_VALUE || value_type(b, y) == type);
    assert(op >= INS_FMA || type != TYPE_BOOL);
    assert(op < INS_FMA || (type == TYPE_REAL) == (op < INS_TO_REAL));
    if (op == INS_LESS || op == INS_LESS_EQUAL || op == INS_EQUAL)
        return TYPE_BOOL;
    if (op == INS_TO_INT || op == INS_EXPONENT)
        return TYPE_INT;
    return op == INS_TO_REAL || op == INS_POW2 ? TYPE_REAL : type;
}

/* The operand of `value` if it is made by `op`, otherwise NO_VALUE. */
static Value under(const Builder *b, Opcode op, Value value)
{
    const GraphNode *node = &b->nodes[value];
    return node->what.op == op && !node->shared ? node->what.operands[0] : NO_VALUE;
}

static Value simpler_sum(Builder *b, bool subtract, Value x, Value y)
{
    Value minus_x = under(b, INS_NEG, x);
    Value minus_y = under(b, INS_NEG, y);
    if (value_is(b, y, 0))
        return x;
    if (value_is(b, x, 0))
        return subtract ? op_neg(b, y) : y;
    if (subtract && x == y)
        return graph_constant(b, value_type(b, x), 0);
    if (minus_y != NO_VALUE)
        return subtract ? op_add(b, x, minus_y) : op_sub(b, x, minus_y);
    if (minus_x != NO_VALUE)
        return subtract ? op_neg(b, op_add(b, minus_x, y)) : op_sub(b, y, minus_x);
    return NO_VALUE;
}

static Value simpler_product(Builder *b, Opcode op, Value x, Value y)
{
    double divisor;
    int exponent;
    if (value_is(b, x, 0) || value_is(b, y, 1))
        return x;
    if (op == INS_MUL && value_is(b, y, 0))
        return y;
    if (value_is(b, y, -1))
        return op_neg(b, x);
    if (op == INS_MUL && (value_is(b, x, 1) || value_is(b, x, -1)))
        return value_is(b, x, 1) ? y : op_neg(b, y);
    if (op == INS_DIV && value_is_constant(b, y, &divisor) &&
        fabs(frexp(divisor, &exponent)) == 0.5)
        return op_scale(b, x, 1 / divisor);
    if (under(b, INS_NEG, x) != NO_VALUE)
        return op_neg(b, op_apply(b, op, under(b, INS_NEG, x), y, NO_VALUE));
    if (under(b, INS_NEG, y) != NO_VALUE)
        return op_neg(b, op_apply(b, op, x, under(b, INS_NEG, y), NO_VALUE));
    return NO_VALUE;
}

static bool is_trivial_factor(const Builder *b, Value x)
{
    return value_is(b, x, 0) || value_is(b, x, 1) || value_is(b, x, -1);
}

static Value simpler_logic(Builder *b, Opcode op, Value x, Value y)
{
    if (x == y)
        return x;
    if (value_type(b, x) != TYPE_BOOL)
        return NO_VALUE;
    bool decisive = op == INS_OR;
    if (value_is(b, x, decisive) || value_is(b, y, !decisive))
        return x;
    return value_is(b, y, decisive) || value_is(b, x, !decisive) ? y : NO_VALUE;
}

static Value simpler_select(Builder *b, Value condition, Value x, Value y)
{
    assert(value_type(b, x) == value_type(b, y));
    if (x == y || value_is(b, condition, true))
        return x;
    if (value_is(b, condition, false))
        return y;
    if (under(b, INS_NOT, condition) != NO_VALUE)
        return op_select(b, under(b, INS_NOT, condition), y, x);
    if (value_type(b, x) == TYPE_BOOL)
        return op_or(b, op_and(b, condition, x), op_and(b, op_not(b, condition), y));
    return NO_VALUE;
}

/* Formulas hold truth as a number, and compare that with 0. */
static Value simpler_equal(Builder *b, Value x, Value y)
{
    Instruction choice = b->nodes[x].what;
    if (choice.op != INS_SELECT || !value_is_constant(b, y, NULL) ||
        !value_is_constant(b, choice.operands[1], NULL) ||
        !value_is_constant(b, choice.operands[2], NULL))
        return NO_VALUE;
    Value if_so = op_equal(b, choice.operands[1], y);
    return op_select(b, choice.operands[0], if_so, op_equal(b, choice.operands[2], y));
}

static Value simpler(Builder *b, Opcode op, Value x, Value y, Value z)
{
    switch (op) {
    case INS_ADD:
    case INS_SUB:
        return simpler_sum(b, op == INS_SUB, x, y);
    case INS_MUL:
    case INS_DIV:
        return simpler_product(b, op, x, y);
    case INS_FMA:
        if (is_trivial_factor(b, x) || is_trivial_factor(b, y) || value_is(b, z, 0))
            return op_add(b, op_mul(b, x, y), z);
        return NO_VALUE;
    case INS_NEG:
    case INS_NOT:
        return under(b, op, x);
    case INS_ABS:
        if (under(b, INS_NEG, x) != NO_VALUE)
            return op_abs(b, under(b, INS_NEG, x));
        return under(b, INS_ABS, x) != NO_VALUE ? x : NO_VALUE;
    case INS_MIN:
    case INS_MAX:
        return x == y ? x : NO_VALUE;
    case INS_EQUAL:
        return simpler_equal(b, x, y);
    case INS_AND:
    case INS_OR:
        return simpler_logic(b, op, x, y);
    case INS_SELECT:
        return simpler_select(b, x, y, z);
    default:
        return NO_VALUE;
    }
}

static bool commutes(Opcode op)
{
    return op == INS_ADD || op == INS_MUL || op == INS_FMA || op == INS_EQUAL || op == INS_AND ||
           op == INS_OR || op == INS_XOR;
}

Value op_apply(Builder *b, Opcode op, Value x, Value y, Value z)
{
    Instruction what = {op, result_type(b, op, x, y), {x, y, z}, 0, 0, 0};
    bool constant = true;
    bool shared = true;
    double numbers[3] = {0};
    for (int i = 0; i < 3 && what.operands[i] != NO_VALUE; i++) {
        const GraphNode *operand = &b->nodes[what.operands[i]];
        constant &= operand->what.op == INS_CONSTANT;
        shared &= operand->shared;
        numbers[i] = operand->what.number;
    }
    if (shared)
        what.number =
            in_type(result_of(op, what.type, b->float_bits, numbers), what.type, b->float_bits);
    if (constant)
        return graph_constant(b, what.type, what.number);
    Value simple = simpler(b, op, x, y, z);
    if (simple != NO_VALUE)
        return simple;
    if (commutes(op) && x > y) {
        what.operands[0] = y;
        what.operands[1] = x;
    }
    return graph_node(b, what, shared);
}
