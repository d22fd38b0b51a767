/* Runs one piece on a team of threads, which share out the columns of each product. The team is a
 * block in CUDA, and elsewhere one thread. No loop over shares reads what it writes. */
#pragma once

#include "kernel/pieces/piece_job.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `k` is a name to declare. */
#ifdef __CUDA_ARCH__
#define FOR_SHARE(k, count) for (int k = (int)threadIdx.x; (k) < (count); (k) += (int)blockDim.x)
#define TEAM_SYNC() __syncthreads()
#else
#define FOR_SHARE(k, count) for (int k = 0; (k) < (count); (k)++)
#define TEAM_SYNC()
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

/* A column of a product, as three digits. So carries need not run from one end to the other. */
typedef struct {
    Digit low, middle, high;
} SplitColumn;

/* So many columns of zeros lie between those of two numbers. */
#define COLUMN_GAP 3

typedef struct {
    const PieceJob *job;
    int digits;
    SplitColumn *columns; /* of z, then of each slope */
    Digit *slopes, *z, *raised;
} Team;

KERNEL_FN int team_columns(const PieceJob *job, int digits)
{
    return digits + job->slope_count * (COLUMN_GAP + job->slope_digits) + 2 * COLUMN_GAP;
}

KERNEL_FN size_t team_scratch_bytes(const PieceJob *job)
{
    int digits = job->slope_count * job->slope_digits + (job->power > 2 ? 2 : 1) * job->stride;
    return (size_t)team_columns(job, job->stride) * sizeof(SplitColumn) +
           (size_t)digits * sizeof(Digit);
}

KERNEL_FN SplitColumn split_column(DigitColumn column, int bits)
{
    SplitColumn split;
    split.low = take_digit(&column, bits);
    split.middle = take_digit(&column, bits);
    split.high = take_digit(&column, bits);
    return split;
}

/* The digit at a column. Its parts may be 1 further from 0 than half of the base. */
KERNEL_FN Digit carried(const SplitColumn *at, int bits)
{
    int half = 1 << (bits - 1);
    int x = at[0].low.x + at[1].middle.x + at[2].high.x + half;
    int y = at[0].low.y + at[1].middle.y + at[2].high.y + half;
    int next_x = at[1].low.x + at[2].middle.x + at[3].high.x + half;
    int next_y = at[1].low.y + at[2].middle.y + at[3].high.y + half;
    Digit digit = {(x & (2 * half - 1)) - half + (next_x >> bits),
                   (y & (2 * half - 1)) - half + (next_y >> bits)};
    return digit;
}

KERNEL_FN DigitColumn square_column(const Digit *z, int k)
{
    DigitColumn pairs = column_of_products(z, z + k, (k + 1) / 2);
    DigitColumn middle = column_of_products(z + k / 2, z + k / 2, k % 2 == 0);
    DigitColumn column = {2 * pairs.x + middle.x, 2 * pairs.y + middle.y};
    return column;
}

/* Sets the columns of z to those of a times b, plus the addend unless that is NULL. */
KERNEL_FN void team_product(const Team *team, const Digit *a, const Digit *b, const Digit *addend)
{
    FOR_SHARE (k, team->digits) {
        DigitColumn column = a == b ? square_column(a, k) : column_of_products(a, b + k, k + 1);
        if (addend) {
            column.x += addend[k].x;
            column.y += addend[k].y;
        }
        team->columns[k] = split_column(column, team->job->digit_bits);
    }
}

/* A whole part that is too large is lost: the piece has run away, and its result is of no use. */
KERNEL_FN void team_carry(const Team *team, Digit *number)
{
    TEAM_SYNC();
    FOR_SHARE (k, team->digits)
        number[k] = carried(team->columns + k, team->job->digit_bits);
}

/* z^(power - 1), by binary exponentiation. */
KERNEL_FN const Digit *team_raise(const Team *team)
{
    const Digit *raised = team->z;
    int exponent = team->job->power - 1;
    for (int bit = highest_bit((uint64_t)exponent) - 1; bit >= 0; bit--)
        for (int by_z = 0; by_z <= (exponent >> bit & 1); by_z++) {
            team_product(team, raised, by_z ? team->z : raised, NULL);
            team_carry(team, team->raised);
            raised = team->raised;
            TEAM_SYNC();
        }
    return raised;
}

KERNEL_FN SplitColumn *slope_columns(const Team *team, int which)
{
    return team->columns + team->digits + COLUMN_GAP +
           (ptrdiff_t)which * (COLUMN_GAP + team->job->slope_digits);
}

/* Sets a slope's columns to those after the step, and returns their exponent. */
KERNEL_FN int team_slope_product(const Team *team, int which, int exponent, const Digit *raised)
{
    const PieceJob *job = team->job;
    const Digit *slope = team->slopes + (ptrdiff_t)which * job->slope_digits;
    int zeros = leading_zero_digits(raised, team->digits);
    int length = team->digits - zeros;
    exponent -= zeros;
    /* The slope by c gains 1, which needs a place. */
    int shift = which == BY_PARAMETER && exponent < 0 ? -exponent : 0;
    FOR_SHARE (k, job->slope_digits) {
        int terms = k - shift < length ? k - shift + 1 : length;
        DigitColumn column =
            column_of_products(raised + zeros, slope + (terms > 0 ? k - shift : 0), terms);
        column.x = column.x * job->power + (which == BY_PARAMETER && k == exponent + shift);
        column.y = column.y * job->power;
        slope_columns(team, which)[k] = split_column(column, job->digit_bits);
    }
    return exponent + shift;
}

/* The slope may begin up to two digits before its columns. Returns how many. */
KERNEL_FN int team_slope_carry(const Team *team, int which)
{
    const PieceJob *job = team->job;
    const SplitColumn *columns = slope_columns(team, which);
    const Digit before[] = {carried(columns - 2, job->digit_bits),
                            carried(columns - 1, job->digit_bits)};
    int early = before[0].x | before[0].y ? 2 : (before[1].x | before[1].y) != 0;
    FOR_SHARE (k, job->slope_digits)
        team->slopes[which * job->slope_digits + k] = carried(columns + k - early, job->digit_bits);
    return early;
}

KERNEL_FN void team_step(const Team *team, int exponents[MOST_SLOPES])
{
    const Digit *raised = team_raise(team);
    team_product(team, raised, team->z, team->job->c);
    UNROLL
    for (int i = 0; i < MOST_SLOPES; i++)
        if (i < team->job->slope_count)
            exponents[i] = team_slope_product(team, i, exponents[i], raised);
    team_carry(team, team->z);
    UNROLL
    for (int i = 0; i < MOST_SLOPES; i++)
        if (i < team->job->slope_count)
            exponents[i] += team_slope_carry(team, i);
    TEAM_SYNC();
}

KERNEL_FN void team_store_point(const Team *team, FloatexpComplex *point)
{
    int zeros = leading_zero_digits(team->z, team->digits);
    const Digit zero = {0, 0};
    Digit leading[POINT_DIGITS];
    UNROLL
    for (int k = 0; k < POINT_DIGITS; k++)
        leading[k] = zeros + k < team->digits ? team->z[zeros + k] : zero;
    round_digits(point, leading, zeros, team->job->digit_bits);
}

/* `scratch` has team_scratch_bytes, which the team shares. */
KERNEL_FN void team_run_piece(const PieceJob *job, int index, SplitColumn *scratch)
{
    OrbitPiece piece = job->pieces[index];
    int columns = team_columns(job, piece.digits);
    int all_slopes = job->slope_count * job->slope_digits;
    Digit *digits = (Digit *)(scratch + columns);
    Team team = {job,    piece.digits,        scratch + COLUMN_GAP,
                 digits, digits + all_slopes, digits + all_slopes + piece.digits};
    Digit *end = job->ends + (ptrdiff_t)index * job->stride;
    Digit *slopes = job->slopes + (ptrdiff_t)index * all_slopes;
    int *stored_exponents = job->slope_exponents + (ptrdiff_t)index * job->slope_count;

    const Digit *start = job->part ? end : job->starts + (ptrdiff_t)index * job->stride;
    const SplitColumn zero = {{0, 0}, {0, 0}, {0, 0}};
    FOR_SHARE (k, columns)
        scratch[k] = zero;
    FOR_SHARE (k, piece.digits)
        team.z[k] = start[k];
    FOR_SHARE (k, all_slopes) {
        Digit first = {k == 0, 0};
        team.slopes[k] = job->part ? slopes[k] : first;
    }
    int exponents[MOST_SLOPES];
    UNROLL
    for (int i = 0; i < MOST_SLOPES; i++)
        exponents[i] = job->part && i < job->slope_count ? stored_exponents[i] : 0;
    TEAM_SYNC();

    uint32_t last = steps_before_part(job, piece, job->part + 1);
    for (uint32_t step = steps_before_part(job, piece, job->part); step < last; step++) {
        team_step(&team, exponents);
        FOR_SHARE (k, job->points != NULL)
            team_store_point(&team, piece_points(job, piece) + step);
    }

    FOR_SHARE (k, piece.digits)
        end[k] = team.z[k];
    FOR_SHARE (k, all_slopes)
        slopes[k] = team.slopes[k];
    FOR_SHARE (i, job->slope_count)
        stored_exponents[i] = i == BY_START ? exponents[BY_START] : exponents[BY_PARAMETER];
}
