/* The interpreter's loads from tables. Included by variants/cpu_interpret.c. */
#pragma once

#include "backend/interpreter/block.h"
#include "backend/interpreter/byte_op.h"

/* The records that a run of loads reads. Neighbouring samples often read the same one. */
typedef struct {
    Value value;    /* that they are, or NO_VALUE */
    unsigned alike; /* a bit for each vector whose lanes all read its first */
    Whole each[BLOCK_VECTORS][LANE_COUNT];
} Records;

/* Lanes that have left hold anything, so they read what another does. */
KERNEL_FN void records_find(Records *records, const Register *source, const LaneSet *live)
{
    records->alike = 0;
    for (int v = 0; v < BLOCK_VECTORS; v++) {
        Mask lanes = live->vectors[v];
        if (!lanes)
            continue;
        Whole one = source->vectors[v][__builtin_ctz(lanes)];
        if (!mask_but(lanes, wholes_mask(source->vectors[v] == one))) {
            records->alike |= 1U << v;
            records->each[v][0] = one;
            continue;
        }
        memcpy(records->each[v], &source->vectors[v], sizeof(Wholes));
        FOR_LANES (lane, mask_but(ALL_LANES, lanes))
            records->each[v][lane] = one;
    }
}

KERNEL_FN void load(Register *registers, const ByteOp *op, int width, const ProgramTable *table,
                    const LaneSet *live, Records *records)
{
    if (records->value == NO_VALUE || records->value != op->records)
        records_find(records, &registers[op->in[0]], live);
    records->value = op->records;
    const Whole *first = (const Whole *)table->data + op->field;
    const size_t stride = (size_t)table->stride;
    Wholes *out[WIDE_WORDS];
    UNROLL
    for (int i = 0; i < width; i++)
        out[i] = registers[op->out[i]].vectors;
    for (int v = 0; v < BLOCK_VECTORS; v++) {
        const Whole *each = records->each[v];
        if (records->alike >> v & 1) {
            const Whole *record = first + (size_t)each[0] * stride;
            UNROLL
            for (int i = 0; i < width; i++) {
                Whole word;
                memcpy(&word, record + i, sizeof word);
                out[i][v] = wholes_of(word);
            }
        } else if (live->vectors[v] && width > 1) {
            Wholes words[WIDE_WORDS];
            wholes_load_wide(words, first, stride, each);
            UNROLL
            for (int i = 0; i < width; i++)
                out[i][v] = words[i];
        } else if (live->vectors[v]) {
            UNROLL
            for (int lane = 0; lane < LANE_COUNT; lane++)
                memcpy((Whole *)&out[0][v] + lane, first + (size_t)each[lane] * stride,
                       sizeof(Whole));
        }
    }
}
