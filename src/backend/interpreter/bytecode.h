/* A Program as the CPU's interpreter runs it. A register holds a value for each sample of a block,
 * so that decoding an operation costs little beside doing it. */
#pragma once

#include "backend/interpreter/byte_op.h"

typedef struct {
    int first; /* of its operations, which end with BYTE_END */
    int size;
    /* Its variables arrive in the registers from `first_input` on, in the order of an exit's moves.
     */
    int input_count;
    int loop_exit;   /* or -1 */
    int first_again; /* the operations that prepare another round, up to a BYTE_END */
} ByteStage;

typedef struct {
    const Program *program;
    ByteOp *ops;
    int op_count;
    ByteStage *stages;
    int *sources; /* for each of the program's moves, the register that it reads */
    int first_input, register_count;
} Bytecode;

/* It refers to the program for as long as it is run. */
Bytecode *bytecode_compile(const Program *program);
void bytecode_destroy(Bytecode *code);
