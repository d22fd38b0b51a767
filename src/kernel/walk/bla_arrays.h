/* A BlaTable in the number type of the loops. Its offsets become pointers once, before they run. */
#pragma once

#include "kernel/bla_table.h"
#include "kernel/walk/wide.h"

#if REAL_BITS == 32
typedef PlainPoint32 PlainPoint;
typedef FloatexpPoint32 FloatexpPoint;
typedef OrbitSquare32 OrbitSquare;
typedef BlaColumn32 BlaColumn;
#elif REAL_BITS == TWO_FLOAT_BITS
typedef PlainPoint48 PlainPoint;
typedef FloatexpPoint48 FloatexpPoint;
typedef OrbitSquare48 OrbitSquare;
typedef BlaColumn48 BlaColumn;
#else
typedef PlainPoint64 PlainPoint;
typedef FloatexpPoint64 FloatexpPoint;
typedef OrbitSquare64 OrbitSquare;
typedef BlaColumn64 BlaColumn;
#endif

typedef struct {
    uint32_t start, zero_end;
    bool final, final_tail; /* a table with tails has the second in place of the first */
    uint32_t tail;
    WidePair c;
    const PlainPoint *points;
    const FloatexpPoint *floatexp_points;
    const OrbitSquare *squares;
    const SafeRange *safe_ranges;
    const uint32_t *first_blas;
    const OrbitAverages *averages;
    const TailWaypoint *waypoints;
    const BlaRadius *radii;
    const Bla *blas;
    const BlaColumn *first_columns, *second_columns;
} BlaArrays;

/* A direct job has no table, and gets null pointers. */
static inline BlaArrays bla_arrays(const BlaTable *table)
{
    const unsigned char *memory = table->memory;
    const BlaLayout *at = &table->layout;
    BlaArrays arrays;
    memset(&arrays, 0, sizeof arrays);
    if (!memory)
        return arrays;
    arrays.start = table->start;
    arrays.zero_end = table->zero_end;
    arrays.final = table->final && !table->tail;
    arrays.final_tail = table->final;
    arrays.tail = table->tail;
    arrays.c = wide_pair(table->c_x, table->c_y);
    arrays.waypoints = (const TailWaypoint *)(memory + at->waypoints);
    arrays.points = (const PlainPoint *)(memory + at->points);
    arrays.floatexp_points = (const FloatexpPoint *)(memory + at->floatexp_points);
    arrays.squares = (const OrbitSquare *)(memory + at->squares);
    arrays.safe_ranges = (const SafeRange *)(memory + at->safe_ranges);
    arrays.first_blas = (const uint32_t *)(memory + at->first_blas);
    arrays.averages = (const OrbitAverages *)(memory + at->averages);
    arrays.radii = (const BlaRadius *)(memory + at->radii);
    arrays.blas = (const Bla *)(memory + at->blas);
    arrays.first_columns = (const BlaColumn *)(memory + at->first_columns);
    arrays.second_columns = (const BlaColumn *)(memory + at->second_columns);
    return arrays;
}
