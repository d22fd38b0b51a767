#include "deep/quantity.h"

#include "kernel/bla_table.h"

#define MOST_DRIFT 40
#define MOST_SERIES_TERMS 24
#define MOST_POWER 1e6
#define LOG_2_HEAD 0.6875
#define LOG_2_TAIL 0.0056471805599453094172

Value taxicab(Builder *b, Cx x)
{
    Value re = op_abs(b, x.re);
    return op_add(b, re, op_abs(b, x.im));
}

QuantityVariable quantity_variable(Builder *b)
{
    CxVariable mantissa = cx_variable(b);
    return (QuantityVariable){mantissa, variable_new(b, TYPE_INT)};
}

Quantity quantity_get(Builder *b, QuantityVariable variable, bool wide)
{
    Cx mantissa = cx_get(b, variable.mantissa);
    return (Quantity){mantissa, wide ? variable_get(b, variable.exponent) : NO_VALUE, 2};
}

void quantity_set(Builder *b, QuantityVariable variable, Quantity x)
{
    cx_set(b, variable.mantissa, x.mantissa);
    if (quantity_is_wide(x))
        variable_set(b, variable.exponent, x.exponent);
}

Quantity quantity_of(Builder *b, Cx value, bool wide)
{
    bool zero = value_is(b, value.re, 0) && value_is(b, value.im, 0);
    return (Quantity){value, wide ? op_int(b, zero ? FLOATEXP_ZERO_EXPONENT : 0) : NO_VALUE, 2};
}

Quantity quantity_normalised(Builder *b, Quantity x)
{
    if (!quantity_is_wide(x))
        return x;
    Value size = taxicab(b, x.mantissa);
    Value shift = op_exponent(b, size);
    Value least = op_int(b, FLOATEXP_ZERO_EXPONENT);
    Value exponent = op_min(b, op_max(b, op_add(b, x.exponent, shift), least), op_neg(b, least));
    Cx mantissa = cx_scale(b, x.mantissa, op_pow2(b, op_neg(b, shift)));
    return (Quantity){mantissa, op_select(b, op_equal(b, size, op_real(b, 0)), least, exponent), 1};
}

Cx quantity_to_plain(Builder *b, Quantity x)
{
    return quantity_is_wide(x) ? cx_scale(b, x.mantissa, op_pow2(b, x.exponent)) : x.mantissa;
}

static Cx mantissa_at(Builder *b, Quantity x, Value exponent)
{
    return cx_scale(b, x.mantissa, op_pow2(b, op_sub(b, x.exponent, exponent)));
}

static int greater(int a, int b)
{
    return a > b ? a : b;
}

Quantity quantity_add(Builder *b, Quantity x, Quantity y)
{
    if (!quantity_is_wide(x) || x.exponent == y.exponent)
        return (Quantity){cx_add(b, x.mantissa, y.mantissa), x.exponent,
                          greater(x.drift, y.drift) + 1};
    Value exponent = op_max(b, x.exponent, y.exponent);
    Cx first = mantissa_at(b, x, exponent);
    return (Quantity){cx_add(b, first, mantissa_at(b, y, exponent)), exponent,
                      greater(x.drift, y.drift) + 1};
}

static Quantity tamed(Builder *b, Quantity x)
{
    return x.drift > MOST_DRIFT ? quantity_normalised(b, x) : x;
}

Quantity quantity_mul(Builder *b, Quantity x, Quantity y)
{
    bool square = x.mantissa.re == y.mantissa.re && x.mantissa.im == y.mantissa.im;
    Cx product = square ? cx_sqr(b, x.mantissa) : cx_mul(b, x.mantissa, y.mantissa);
    if (!quantity_is_wide(x))
        return quantity_plain(product);
    return tamed(b, (Quantity){product, op_add(b, x.exponent, y.exponent), x.drift + y.drift});
}

Quantity quantity_div(Builder *b, Quantity x, Quantity y)
{
    y = quantity_normalised(b, y);
    Cx quotient = cx_div(b, x.mantissa, y.mantissa);
    if (!quantity_is_wide(x))
        return quantity_plain(quotient);
    return tamed(b, (Quantity){quotient, op_sub(b, x.exponent, y.exponent), x.drift + 2});
}

Quantity quantity_select(Builder *b, Value condition, Quantity chosen, Quantity otherwise)
{
    Cx mantissa = cx_select(b, condition, chosen.mantissa, otherwise.mantissa);
    if (!quantity_is_wide(chosen))
        return quantity_plain(mantissa);
    return (Quantity){mantissa, op_select(b, condition, chosen.exponent, otherwise.exponent),
                      greater(chosen.drift, otherwise.drift)};
}

Quantity quantity_size(Builder *b, Quantity x)
{
    return quantity_with(x, cx_real(b, taxicab(b, x.mantissa)));
}

Quantity quantity_exp(Builder *b, Quantity x)
{
    Cx power = quantity_to_plain(b, x);
    Value most = op_real(b, MOST_POWER);
    power.re = op_min(b, op_max(b, power.re, op_neg(b, most)), most);
    Value twos = op_round(b, op_scale(b, power.re, M_LOG2E));
    /* The first part of log 2 is short, so that its product is exact. */
    power.re = op_fma(b, twos, op_real(b, -LOG_2_HEAD), power.re);
    power.re = op_fma(b, twos, op_real(b, -LOG_2_TAIL), power.re);
    return (Quantity){cx_exp(b, power), op_to_int(b, twos), 2};
}

Quantity quantity_fold(Builder *b, Quantity x, Quantity change)
{
    Value value = quantity_is_wide(x) ? mantissa_at(b, x, change.exponent).re : x.mantissa.re;
    Value negative = op_less(b, x.mantissa.re, op_real(b, 0));
    Value outwards = op_select(b, negative, op_neg(b, change.mantissa.re), change.mantissa.re);
    Value across = op_fma(b, op_abs(b, value), op_real(b, -2), op_neg(b, outwards));
    return quantity_with(change, cx_real(b, op_max(b, outwards, across)));
}

/* The coefficients of a tail over its first power, in the operand or, but for exp, in its square.
 */
static void tail_coefficients(Tail tail, double *coefficients)
{
    double tangent[MOST_SERIES_TERMS + 1] = {1};
    for (int k = 0; k < MOST_SERIES_TERMS; k++) {
        for (int i = 0; i <= k; i++)
            tangent[k + 1] += tangent[i] * tangent[k - i] / (2 * k + 3);
        double sign = k % 2 ? 1 : -1;
        coefficients[k] = tail == TAIL_EXP   ? 1 / tgamma(k + 3)
                          : tail == TAIL_COS ? sign / tgamma(2 * k + 3)
                          : tail == TAIL_SIN ? sign / tgamma(2 * k + 4)
                          : tail == TAIL_TAN ? tangent[k + 1]
                                             : 1.0 / (2 * k + 3);
    }
}

Quantity quantity_tail(Builder *b, Tail tail, Quantity x)
{
    double coefficients[MOST_SERIES_TERMS];
    tail_coefficients(tail, coefficients);
    /* The atanh's operand is t / (2 + t). */
    double largest = tail == TAIL_ATANH ? SMALL_ARGUMENT / (2 - SMALL_ARGUMENT) : SMALL_ARGUMENT;
    largest *= tail == TAIL_EXP ? 1 : largest;
    double negligible = fabs(coefficients[0]) * (builder_float_bits(b) == 32 ? 0x1p-24 : 0x1p-53);
    int count = 1;
    while (count < MOST_SERIES_TERMS &&
           fabs(coefficients[count]) * pow(largest, count) > negligible)
        count++;

    Quantity square = quantity_mul(b, x, x);
    Cx variable = quantity_to_plain(b, tail == TAIL_EXP ? x : square);
    Cx sum = cx_constant(b, 0, 0);
    while (count--)
        sum = cx_add(b, cx_mul(b, sum, variable), cx_constant(b, coefficients[count], 0));
    Quantity lead = tail == TAIL_EXP || tail == TAIL_COS ? square : quantity_mul(b, square, x);
    return quantity_mul(b, lead, quantity_of(b, sum, quantity_is_wide(x)));
}
