/* A Program's operations in PTX. Value n is held in %rn, %in or %pn, by its type. */
#pragma once

#include "program/program.h"

typedef struct {
    const Program *program;
    char *text;
    size_t length, capacity;
} PtxText;

void ptx_append(PtxText *ptx, const char *text, size_t length);
/* Appends lines of code, in which these stand for what depends on the program:
 *
 *   $F, $B  the type of a real, as a number and as bits
 *   $Z      the type of a real, after a request to flush subnormal floats
 *   $0, $1, $2, $D  the registers of the operands of `value`, and its own
 *
 * `value` is NO_VALUE if none of the last is used. */
void ptx_write(PtxText *ptx, Value value, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Any from INS_SAMPLE to INS_SELECT, of that stage. */
void ptx_operation(PtxText *ptx, StageCode stage, Value value);
