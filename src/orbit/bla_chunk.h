/* A BlaTable is written in pieces, by several threads. If it is on a GPU, a chunk of pieces is
 * uploaded while the next is made, so the host never holds the whole. There the chunks of an array
 * lie end to end, so the loops need not know of them. */
#pragma once

#include "base/monitor.h"
#include "base/pool.h"
#include "kernel/bla_table.h"
#include "kernel/field.h"
#include "kernel/formula.h"

/* The most pieces in a chunk: a few megabytes, and a couple of pieces for each of many threads. */
#define CHUNK_PIECES 32

typedef struct {
    int float_bits;
    int log2_epsilon; /* see BlaSource */
    DetailSpec detail;
} TableSpec;

/* The memory that a table goes into. It belongs to the store, even after a failure. */
typedef struct {
    /* Called once for a table. The block is aligned for any vector. */
    unsigned char *(*reserve)(void *context, size_t bytes, Error *err);
    /* `from` is free for other use on return. NULL if the host can write to the block itself. Any
     * thread may call it, but only one at a time. */
    bool (*upload)(void *context, void *to, const void *from, size_t bytes, Error *err);
    void *context;
} TableStore;

/* How many there are of each, or how many come before some place. */
typedef struct {
    size_t points, waypoints, blas;
} RecordCounts;

BlaLayout bla_layout(Map map, TableSpec spec, RecordCounts counts);

/* Where some records are written: in the table itself, or in a block that stands for part of it. */
typedef struct {
    unsigned char *memory;
    BlaLayout layout; /* of record 0 of each array. Outside the block, an offset wraps round. */
    int float_bits;
} Chunk;

typedef struct {
    const TableStore *store;
    Map map;
    TableSpec spec;
    Pool *pool;
    /* Piece i has the records from bounds[i] up to bounds[i + 1]. */
    const RecordCounts *bounds;
    int piece_count;
    void (*put_piece)(const void *context, Chunk chunk, int piece);
    const void *context;
} TableWriting;

/* Sets the table's memory and layout. */
bool table_write(BlaTable *table, const TableWriting *writing, const Monitor *monitor, Error *err);

/* The record that has `index` in the table. */
#define CHUNK_RECORD(chunk, Type, array, index)                                                    \
    (*(Type *)((chunk)->memory + ((chunk)->layout.array + (index) * sizeof(Type))))

/* Sets a RECORD_AT_EACH_WIDTH from doubles. This is the table's one rounding. */
#define CHUNK_PUT(chunk, Name, array, index, a, b, c, d)                                           \
    do {                                                                                           \
        if ((chunk)->float_bits == 32)                                                             \
            CHUNK_RECORD(chunk, Name##32, array, index) =                                          \
                (Name##32){(float)(a), (float)(b), (float)(c), (float)(d)};                        \
        else if ((chunk)->float_bits == TWO_FLOAT_BITS)                                            \
            CHUNK_RECORD(chunk, Name##48, array, index) =                                          \
                (Name##48){two_float_of(a), two_float_of(b), two_float_of(c), two_float_of(d)};    \
        else                                                                                       \
            CHUNK_RECORD(chunk, Name##64, array, index) = (Name##64){a, b, c, d};                  \
    } while (0)
