/* The interpreter's operations on registers. Included by variants/cpu_interpret.c. */
#pragma once

#include "backend/interpreter/block.h"
#include "backend/interpreter/bytecode.h"

/* A case that computes each vector of the result from those of the operands. Integers are unsigned
 * where they might overflow, as lanes that have left hold anything. */
#define CASE(kind, result)                                                                         \
    case kind: {                                                                                   \
        Wholes *out = registers[op->out[0]].vectors;                                               \
        const Wholes *in[] = {registers[op->in[0]].vectors, registers[op->in[1]].vectors,          \
                              registers[op->in[2]].vectors};                                       \
        EACH_VECTOR(v) out[v] = (Wholes)(result);                                                  \
        break;                                                                                     \
    }
#define REAL(i) ((Lanes)in[i][v])
#define WHOLE(i) (in[i][v])
#define BITS(i) ((LaneBits)in[i][v])

KERNEL_FN Wholes exponent_of(LaneBits bits)
{
    return (Wholes)(bits << 1 >> (MANTISSA_BITS + 1)) - EXPONENT_BIAS;
}

KERNEL_FN LaneBits power_of_two(Wholes n)
{
    n = wholes_min(wholes_max(n, wholes_of(-EXPONENT_BIAS)), wholes_of(EXPONENT_BIAS));
    return (LaneBits)(n + EXPONENT_BIAS) << MANTISSA_BITS;
}

KERNEL_FN void square_add(Register *registers, const ByteOp *op)
{
    Wholes *out[] = {registers[op->out[0]].vectors, registers[op->out[1]].vectors};
    const Wholes *in[] = {registers[op->in[0]].vectors, registers[op->in[1]].vectors,
                          registers[op->in[2]].vectors, registers[op->in[3]].vectors};
    EACH_VECTOR(v)
    {
        Lanes x = REAL(0);
        Lanes y = REAL(1);
        Lanes im = lanes_fma(x + x, y, REAL(3));
        out[0][v] = (Wholes)lanes_fma(x, x, lanes_fma(-y, y, REAL(2)));
        out[1][v] = (Wholes)im;
    }
}

KERNEL_FN void multiply_add(Register *registers, const ByteOp *op)
{
    Wholes *out[] = {registers[op->out[0]].vectors, registers[op->out[1]].vectors};
    const Wholes *in[] = {registers[op->in[0]].vectors, registers[op->in[1]].vectors,
                          registers[op->in[2]].vectors, registers[op->in[3]].vectors,
                          registers[op->in[4]].vectors, registers[op->in[5]].vectors};
    EACH_VECTOR(v)
    {
        Lanes re = lanes_fma(REAL(0), REAL(2), lanes_fma(-REAL(1), REAL(3), REAL(4)));
        Lanes im = lanes_fma(REAL(0), REAL(3), lanes_fma(REAL(1), REAL(2), REAL(5)));
        out[0][v] = (Wholes)re;
        out[1][v] = (Wholes)im;
    }
}

/* Does the operations that concern registers alone, and returns the first other one. */
KERNEL_FN const ByteOp *compute(Register *registers, const ByteOp *op)
{
    for (;; op++) {
        switch (op->kind) {
            CASE(INS_ADD, REAL(0) + REAL(1))
            CASE(INS_SUB, REAL(0) - REAL(1))
            CASE(INS_MUL, REAL(0) * REAL(1))
            CASE(INS_NEG, -REAL(0))
            CASE(INS_ABS, lanes_abs(REAL(0)))
            CASE(INS_MIN, lanes_min(REAL(0), REAL(1)))
            CASE(INS_MAX, lanes_max(REAL(0), REAL(1)))
            CASE(INS_LESS, REAL(0) < REAL(1))
            CASE(INS_LESS_EQUAL, REAL(0) <= REAL(1))
            CASE(INS_EQUAL, REAL(0) == REAL(1))
            CASE(BYTE_FMA, lanes_fma(REAL(0), REAL(1), REAL(2)))
            CASE(BYTE_FMA + FMA_NEGATE_PRODUCT, lanes_fma(-REAL(0), REAL(1), REAL(2)))
            CASE(BYTE_FMA + FMA_NEGATE_ADDEND, lanes_fma(REAL(0), REAL(1), -REAL(2)))
            CASE(BYTE_FMA + FMA_NEGATE_PRODUCT + FMA_NEGATE_ADDEND,
                 lanes_fma(-REAL(0), REAL(1), -REAL(2)))
            CASE(INS_DIV, REAL(0) / REAL(1))
            CASE(INS_SQRT, lanes_sqrt(REAL(0)))
            CASE(INS_ROUGH_LOG2, lanes_log2(REAL(0)))
            CASE(INS_ROUND, lanes_nearest(REAL(0)))
            CASE(INS_TO_INT, lanes_to_wholes(REAL(0)))
            CASE(INS_EXPONENT, exponent_of(BITS(0)))
            CASE(BYTE_INT + INS_ADD, BITS(0) + BITS(1))
            CASE(BYTE_INT + INS_SUB, BITS(0) - BITS(1))
            CASE(BYTE_INT + INS_MUL, BITS(0) * BITS(1))
            CASE(BYTE_INT + INS_NEG, -BITS(0))
            CASE(BYTE_INT + INS_ABS, wholes_max(WHOLE(0), (Wholes)-BITS(0)))
            CASE(BYTE_INT + INS_MIN, wholes_min(WHOLE(0), WHOLE(1)))
            CASE(BYTE_INT + INS_MAX, wholes_max(WHOLE(0), WHOLE(1)))
            CASE(BYTE_INT + INS_LESS, WHOLE(0) < WHOLE(1))
            CASE(BYTE_INT + INS_LESS_EQUAL, WHOLE(0) <= WHOLE(1))
            CASE(BYTE_INT + INS_EQUAL, WHOLE(0) == WHOLE(1))
            CASE(INS_TO_REAL, wholes_to_lanes(WHOLE(0)))
            CASE(INS_POW2, power_of_two(WHOLE(0)))
            CASE(INS_SHIFT_LEFT, BITS(0) << (BITS(1) & 31))
            CASE(INS_SHIFT_RIGHT, WHOLE(0) >> (WHOLE(1) & 31))
            CASE(INS_AND, WHOLE(0) & WHOLE(1))
            CASE(INS_OR, WHOLE(0) | WHOLE(1))
            CASE(INS_XOR, WHOLE(0) ^ WHOLE(1))
            CASE(INS_NOT, ~WHOLE(0))
            CASE(INS_SELECT, wholes_select(WHOLE(0), WHOLE(1), WHOLE(2)))
            CASE(BYTE_COPY, WHOLE(0))
        case BYTE_SQUARE_ADD:
            square_add(registers, op);
            break;
        case BYTE_MULTIPLY_ADD:
            multiply_add(registers, op);
            break;
        default:
            return op;
        }
    }
}

#undef CASE
#undef REAL
#undef WHOLE
#undef BITS
