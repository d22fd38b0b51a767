/* Pieces of an orbit of z^power + c that can be run all at once, in long arithmetic, because each
 * has a start of its own. orbit/shooting.h says what for. */
#pragma once

#include "kernel/bla_table.h"
#include "kernel/rounded_point.h"

/* Digit k of a number weighs 2^(-k digit_bits), and its parts are within half of the base of 0. */
typedef struct __attribute__((aligned(8))) {
    int32_t x, y;
} Digit;

typedef struct {
    int64_t x, y;
} DigitColumn;

/* Of a number's digits, the first is its whole part and the last is noise. */
#define IDLE_DIGITS 2
/* A point is rounded from so many. */
#define POINT_DIGITS 5
#define LEAST_DIGIT_BITS 21
#define MOST_DIGIT_BITS 24

/* The derivatives of a piece's end. */
enum { BY_START, BY_PARAMETER, MOST_SLOPES };

typedef struct {
    uint32_t first_step, steps;
    int digits; /* even */
} OrbitPiece;

/* Piece k has the `stride` digits from k * stride on in `starts` and `ends`. Likewise it has
 * `slope_count` slopes, each of which is its digits times the base to the power of its exponent. */
typedef struct {
    int power, digit_bits;
    int piece_count, stride;
    int slope_count, slope_digits; /* the second is even */
    const OrbitPiece *pieces;
    const Digit *c, *starts;
    Digit *ends, *slopes;
    int *slope_exponents;
    FloatexpComplex *points; /* unless NULL, each step's result, from that of pieces[0] on */
    /* A long job is run in parts, each with a share of every piece's steps. All but the first go on
     * from the ends and slopes. */
    int part, part_count;
} PieceJob;

KERNEL_FN uint32_t steps_before_part(const PieceJob *job, OrbitPiece piece, int part)
{
    return (uint32_t)((uint64_t)piece.steps * (uint32_t)part / (uint32_t)job->part_count);
}

KERNEL_FN FloatexpComplex *piece_points(const PieceJob *job, OrbitPiece piece)
{
    return job->points + (piece.first_step - job->pieces[0].first_step);
}

/* The most products of digits that a column may add up, so that a double holds the sum exactly. */
KERNEL_FN int most_column_terms(int digit_bits)
{
    return (1 << (54 - 2 * digit_bits)) - 2;
}

KERNEL_FN int leading_zero_digits(const Digit *number, int count)
{
    int zeros = 0;
    while (zeros < count && !(number[zeros].x | number[zeros].y))
        zeros++;
    return zeros;
}

/* The sum of rising[i] falling[-i]. Its four parts do not wait for one another. */
KERNEL_FN DigitColumn column_of_products(const Digit *rising, const Digit *falling, int terms)
{
    int64_t xx = 0;
    int64_t yy = 0;
    int64_t xy = 0;
    int64_t yx = 0;
    for (int i = 0; i < terms; i++) {
        Digit a = rising[i];
        Digit b = falling[-i];
        xx += (int64_t)a.x * b.x;
        yy += (int64_t)a.y * b.y;
        xy += (int64_t)a.x * b.y;
        yx += (int64_t)a.y * b.x;
    }
    DigitColumn column = {xx - yy, xy + yx};
    return column;
}

/* Returns the column's digit, and leaves its carry. */
KERNEL_FN Digit take_digit(DigitColumn *column, int bits)
{
    int half = 1 << (bits - 1);
    int64_t x = column->x + half;
    int64_t y = column->y + half;
    column->x = x >> bits;
    column->y = y >> bits;
    Digit digit = {(int32_t)(x & (2 * half - 1)) - half, (int32_t)(y & (2 * half - 1)) - half};
    return digit;
}

KERNEL_FN LeadingPart digits_leading_part(const Digit digits[POINT_DIGITS], bool of_y, int bits)
{
    int64_t part[POINT_DIGITS];
    UNROLL
    for (int k = 0; k < POINT_DIGITS; k++)
        part[k] = of_y ? digits[k].y : digits[k].x;
    int64_t base = (int64_t)1 << bits;
    int64_t spare = (int64_t)1 << (LEADING_FRACTION_BITS - 2 * bits);
    LeadingPart leading = {part[0] * base + part[1],
                           (part[2] * base + part[3]) * spare +
                               (part[4] >> (3 * bits - LEADING_FRACTION_BITS))};
    return leading;
}

/* Rounds a number from the digits that follow its leading `zeros`. */
KERNEL_FN void round_digits(FloatexpComplex *point, const Digit digits[POINT_DIGITS], int zeros,
                            int bits)
{
    if (UNLIKELY(!(digits[0].x | digits[0].y))) {
        store_mantissa(&point->x, 0, 0);
        store_mantissa(&point->y, 0, 0);
        point->exponent = FLOATEXP_ZERO_EXPONENT;
        return;
    }
    round_point(point, digits_leading_part(digits, false, bits),
                digits_leading_part(digits, true, bits), -(zeros + 1) * bits);
}

/* The operations on digits that a step takes, roughly. A product takes two squares' worth. */
static inline double piece_step_work(const PieceJob *job, int digits)
{
    unsigned raised = (unsigned)job->power - 1;
    int squares = job->power == 2 ? 1 : highest_bit(raised) + 2 * __builtin_popcount(raised);
    double slope = job->slope_digits * (2.0 * job->slope_digits + 30);
    return 80 + squares * digits * (digits + 16.0) + job->slope_count * slope;
}
