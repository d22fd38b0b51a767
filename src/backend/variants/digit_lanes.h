/* Long complex numbers, one in each lane of a vector of LANE_BYTES. Their digits are whole doubles,
 * and every operation on those is exact. */
#pragma once

#include "kernel/pieces/piece_job.h"

#define PIECE_LANES (LANE_BYTES / 8)
typedef double Word __attribute__((vector_size(LANE_BYTES)));
typedef int64_t Choice __attribute__((vector_size(LANE_BYTES)));

/* Adding this rounds to a whole number. */
#define WHOLE_ROUNDER 0x1.8p52

typedef struct {
    double base, inverse;
} Radix;

KERNEL_FN Radix radix_of(int bits)
{
    return (Radix){1 << bits, 1.0 / (1 << bits)};
}

KERNEL_FN Word word_of(int value)
{
    return (double)value - (Word){0};
}

KERNEL_FN Word word_choose(Choice choice, Word yes, Word no)
{
    return (Word)((choice & (Choice)yes) | (~choice & (Choice)no));
}

KERNEL_FN Word word_clamped(Word column, int most)
{
    Word top = word_of(most);
    return word_choose(column > top, top, word_choose(column < -top, -top, column));
}

/* Returns the column's digit, and leaves its carry. */
KERNEL_FN Word column_split(Word *column, Radix radix)
{
    Word whole = *column;
    *column = (whole * radix.inverse + WHOLE_ROUNDER) - WHOLE_ROUNDER;
    return whole - *column * radix.base;
}

typedef struct {
    Word x, y;
} DigitLanes;

typedef struct {
    Word x, y;
} ColumnLanes;

/* A column in the making. Its four sums do not wait for one another. */
typedef struct {
    Word xx, yy, xy, yx;
} Products;

KERNEL_FN DigitLanes digit_zero(void)
{
    DigitLanes zero = {word_of(0), word_of(0)};
    return zero;
}

KERNEL_FN Choice digit_is_zero(DigitLanes digit)
{
    return (digit.x == 0) & (digit.y == 0);
}

KERNEL_FN DigitLanes digit_choose(Choice choice, DigitLanes yes, DigitLanes no)
{
    DigitLanes chosen = {word_choose(choice, yes.x, no.x), word_choose(choice, yes.y, no.y)};
    return chosen;
}

KERNEL_FN Products products_of(DigitLanes a, DigitLanes b)
{
    Products sum = {a.x * b.x, a.y * b.y, a.x * b.y, a.y * b.x};
    return sum;
}

KERNEL_FN void products_add(Products *sum, DigitLanes a, DigitLanes b)
{
    sum->xx += a.x * b.x;
    sum->yy += a.y * b.y;
    sum->xy += a.x * b.y;
    sum->yx += a.y * b.x;
}

KERNEL_FN ColumnLanes products_total(Products sum)
{
    ColumnLanes total = {sum.xx - sum.yy, sum.xy + sum.yx};
    return total;
}

KERNEL_FN DigitLanes carry_split(ColumnLanes *carry, Radix radix)
{
    DigitLanes digit = {column_split(&carry->x, radix), column_split(&carry->y, radix)};
    return digit;
}

/* Adds column k, with the addend's digit, to the carry. That gives digit k, unless k is 0. */
KERNEL_FN void finish_column(DigitLanes *number, const DigitLanes *addend, int k,
                             ColumnLanes column, ColumnLanes *carry, Radix radix)
{
    if (addend) {
        column.x += addend[k].x;
        column.y += addend[k].y;
    }
    carry->x += column.x;
    carry->y += column.y;
    if (k > 0)
        number[k] = carry_split(carry, radix);
}

/* These two set the digits from 1 to count - 1 of a product plus the addend, which may be NULL, and
 * return its column 0. They take two columns at a time, from the last. No column reads a digit
 * beyond its own, so the result can replace a factor. */
KERNEL_FN ColumnLanes lanes_multiply(DigitLanes *number, const DigitLanes *factor,
                                     const DigitLanes *addend, int count, Radix radix)
{
    ColumnLanes carry = {word_of(0), word_of(0)};
    for (int k = count - 2; k >= 0; k -= 2) {
        DigitLanes later = factor[k];
        Products odd = products_of(number[0], factor[k + 1]);
        Products even = products_of(number[0], later);
        for (int i = 1; i <= k; i++) {
            DigitLanes digit = number[i];
            products_add(&odd, digit, later);
            later = factor[k - i];
            products_add(&even, digit, later);
        }
        products_add(&odd, number[k + 1], later);
        finish_column(number, addend, k + 1, products_total(odd), &carry, radix);
        finish_column(number, addend, k, products_total(even), &carry, radix);
    }
    return carry;
}

KERNEL_FN ColumnLanes lanes_square(DigitLanes *number, const DigitLanes *addend, int count,
                                   Radix radix)
{
    ColumnLanes carry = {word_of(0), word_of(0)};
    for (int k = count - 2; k >= 0; k -= 2) {
        DigitLanes digit = number[0];
        Products odd = products_of(digit, number[k + 1]);
        Products even = products_of(digit_zero(), digit_zero());
        for (int i = 0; i < k / 2; i++) {
            DigitLanes later = number[k - i];
            products_add(&even, digit, later);
            digit = number[i + 1];
            products_add(&odd, digit, later);
        }
        ColumnLanes pairs = products_total(odd);
        ColumnLanes column = {2 * pairs.x, 2 * pairs.y};
        finish_column(number, addend, k + 1, column, &carry, radix);
        pairs = products_total(even);
        column.x = 2 * pairs.x + (digit.x * digit.x - digit.y * digit.y);
        column.y = 2 * (pairs.y + digit.x * digit.y);
        finish_column(number, addend, k, column, &carry, radix);
    }
    return carry;
}
