#include "orbit/digits.h"

/* What the columns that a product leaves out can cost of the last digit but one. */
#define LOST_BITS 3

static int fewer(int a, int b)
{
    return a < b ? a : b;
}

int digits_for(double places, int bits)
{
    int count = (int)ceil((larger(places, 1) + LOST_BITS) / bits) + IDLE_DIGITS;
    return count + count % 2;
}

double digits_places(int count, int bits)
{
    return (double)(count - IDLE_DIGITS) * bits - LOST_BITS;
}

Digits digits_trimmed(Digits number)
{
    int zeros = leading_zero_digits(number.digits, number.count);
    return (Digits){number.digits + zeros, number.count - zeros, number.exponent - zeros};
}

FloatexpComplex digits_to_floatexp(Digits number, int bits)
{
    number = digits_trimmed(number);
    if (number.count == 0)
        return (FloatexpComplex){.exponent = FLOATEXP_ZERO_EXPONENT};
    double x = 0;
    double y = 0;
    for (int k = fewer(number.count, POINT_DIGITS) - 1; k >= 0; k--) {
        x = x * quick_exp2(-bits) + number.digits[k].x;
        y = y * quick_exp2(-bits) + number.digits[k].y;
    }
    return floatexp_complex(x, y, number.exponent * bits);
}

Digits digits_from_floatexp(Digit store[FLOATEXP_DIGITS], FloatexpComplex value, int bits)
{
    if (value.exponent == FLOATEXP_ZERO_EXPONENT)
        return (Digits){store, 0, 0};
    int exponent = (int)floor((value.exponent + 2.0) / bits);
    double x = value.x * quick_exp2(value.exponent - exponent * bits);
    double y = value.y * quick_exp2(value.exponent - exponent * bits);
    for (int k = 0; k < FLOATEXP_DIGITS; k++) {
        store[k] = (Digit){(int32_t)lrint(x), (int32_t)lrint(y)};
        x = (x - store[k].x) * quick_exp2(bits);
        y = (y - store[k].y) * quick_exp2(bits);
    }
    return (Digits){store, FLOATEXP_DIGITS, exponent};
}

void digits_to_mp(MpComplex *value, Digits number, int bits)
{
    mpz_t whole;
    mpz_init(whole);
    for (int part = 0; part < 2; part++) {
        mpz_set_ui(whole, 0);
        for (int k = 0; k < number.count; k++) {
            long digit = part ? number.digits[k].y : number.digits[k].x;
            mpz_mul_2exp(whole, whole, (mp_bitcnt_t)bits);
            (digit < 0 ? mpz_sub_ui : mpz_add_ui)(whole, whole, integer_size(digit));
        }
        mpfr_set_z_2exp(part ? value->im : value->re, whole,
                        (long)(number.exponent - number.count + 1) * bits, MPFR_RNDN);
    }
    mpz_clear(whole);
}

Digits digits_from_mp(Digit *store, int count, int exponent, const MpComplex *value, int bits)
{
    mpz_t wholes[2];
    long units[2];
    for (int part = 0; part < 2; part++) {
        mpfr_srcptr number = part ? value->im : value->re;
        mpz_init(wholes[part]);
        units[part] = mpfr_regular_p(number) ? mpfr_get_z_2exp(wholes[part], number) : 0;
    }
    DigitColumn column = {0, 0};
    for (int k = count - 1; k >= 0; k--) {
        long place = (long)(exponent - k) * bits;
        column.x += mpz_sgn(wholes[0]) * mp_bit_field(wholes[0], place - units[0], bits);
        column.y += mpz_sgn(wholes[1]) * mp_bit_field(wholes[1], place - units[1], bits);
        store[k] = take_digit(&column, bits);
    }
    mpz_clears(wholes[0], wholes[1], NULL);
    return (Digits){store, count, exponent};
}

void digits_recut(Digit *to, int count, int bits, const Digit *from, int from_count, int from_bits)
{
    DigitColumn carry = {0, 0};
    int source = from_count - 1;
    for (int k = count - 1; k >= 0; k--) {
        /* Each digit goes to the first column whose unit is no larger than its own. */
        for (; source >= 0 && source * from_bits > (k - 1) * bits; source--) {
            int shift = k * bits - source * from_bits;
            int64_t scale = shift >= 0 ? (int64_t)1 << shift : 0;
            carry.x += from[source].x * scale;
            carry.y += from[source].y * scale;
        }
        to[k] = take_digit(&carry, bits);
    }
}

void digit_sum_begin(DigitSum *sum, int count, int exponent)
{
    sum->count = count;
    sum->exponent = exponent;
    memset(sum->columns, 0, (size_t)count * sizeof *sum->columns);
}

void digit_sum_add(DigitSum *sum, Digits number, int sign)
{
    int first = sum->exponent - number.exponent;
    sum->overflowed |= first < 0 && number.count > 0;
    for (int k = 0; first >= 0 && k < fewer(number.count, sum->count - first); k++) {
        sum->columns[first + k].x += (int64_t)sign * number.digits[k].x;
        sum->columns[first + k].y += (int64_t)sign * number.digits[k].y;
    }
}

void digit_sum_add_product(DigitSum *sum, Digits a, Digits b)
{
    int first = sum->exponent - (a.exponent + b.exponent);
    sum->overflowed |= first < 0 && a.count > 0 && b.count > 0;
    for (int k = 0; first >= 0 && k < fewer(a.count, sum->count - first); k++) {
        DigitColumn column = column_of_products(b.digits, a.digits + k, fewer(k + 1, b.count));
        sum->columns[first + k].x += column.x;
        sum->columns[first + k].y += column.y;
    }
}

Digits digit_sum_end(DigitSum *sum, Digit *store)
{
    DigitColumn carry = {0, 0};
    int bits = sum->bits;
    for (int k = sum->count - 1; k >= 0; k--) {
        carry.x += sum->columns[k].x;
        carry.y += sum->columns[k].y;
        store[k] = take_digit(&carry, bits);
    }
    sum->overflowed |= carry.x != 0 || carry.y != 0;
    return digits_trimmed((Digits){store, sum->count, sum->exponent});
}
