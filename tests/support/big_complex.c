#include "support/big_complex.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NEAR MPFR_RNDN
#define MOST_WHOLE_POWER 64
/* Reducing an angle takes as many digits of pi as it has before the point. */
#define MOST_ANGLE_BITS 4096

void big_init(Big *z, mpfr_prec_t precision)
{
    mpfr_inits2(precision, z->re, z->im, (mpfr_ptr)NULL);
    big_set_parts(z, 0, 0);
}

void big_clear(Big *z)
{
    mpfr_clears(z->re, z->im, (mpfr_ptr)NULL);
}

void big_set(Big *z, const Big *a)
{
    mpfr_set(z->re, a->re, NEAR);
    mpfr_set(z->im, a->im, NEAR);
}

static void copy_of(Big *z, const Big *a)
{
    big_init(z, mpfr_get_prec(a->re));
    big_set(z, a);
}

void big_set_parts(Big *z, double re, double im)
{
    mpfr_set_d(z->re, re, NEAR);
    mpfr_set_d(z->im, im, NEAR);
}

void big_set_text(Big *z, const char *text)
{
    char *end = NULL;
    mpfr_strtofr(z->re, text, &end, 10, NEAR);
    mpfr_strtofr(z->im, *end == ',' ? end + 1 : "0", NULL, 10, NEAR);
}

double big_modulus(const Big *z)
{
    return hypot(mpfr_get_d(z->re, NEAR), mpfr_get_d(z->im, NEAR));
}

static bool is_zero(const Big *z)
{
    return mpfr_zero_p(z->re) && mpfr_zero_p(z->im);
}

static void multiply(Big *z, const Big *a, const Big *b)
{
    Big product;
    big_init(&product, mpfr_get_prec(z->re));
    mpfr_fmms(product.re, a->re, b->re, a->im, b->im, NEAR);
    mpfr_fmma(product.im, a->re, b->im, a->im, b->re, NEAR);
    big_set(z, &product);
    big_clear(&product);
}

static void divide(Big *z, const Big *a, const Big *b)
{
    Big conjugate, norm;
    copy_of(&conjugate, b);
    copy_of(&norm, b);
    big_apply(&conjugate, "conj");
    big_apply(&norm, "|");
    multiply(z, a, &conjugate);
    mpfr_div(z->re, z->re, norm.re, NEAR);
    mpfr_div(z->im, z->im, norm.re, NEAR);
    big_clear(&conjugate);
    big_clear(&norm);
}

static void raise_to(Big *z, const Big *a, const Big *b)
{
    double exponent = mpfr_get_d(b->re, NEAR);
    Big result;
    copy_of(&result, a);
    if (mpfr_zero_p(b->im) && mpfr_integer_p(b->re) && fabs(exponent) <= MOST_WHOLE_POWER) {
        big_set_parts(&result, 1, 0);
        for (int k = 0; k < abs((int)exponent); k++)
            multiply(&result, &result, a);
        if (exponent < 0)
            big_apply(&result, "recip");
    } else if (!is_zero(a)) {
        big_apply(&result, "log");
        multiply(&result, &result, b);
        big_apply(&result, "exp");
    }
    big_set(z, &result);
    big_clear(&result);
}

static bool compare(const char *sign, mpfr_srcptr a, mpfr_srcptr b)
{
    if (*sign == '&')
        return !mpfr_zero_p(a) && !mpfr_zero_p(b);
    if (*sign == '|')
        return !mpfr_zero_p(a) || !mpfr_zero_p(b);
    if (*sign == '!')
        return !mpfr_equal_p(a, b);
    return (*sign == '<' && mpfr_less_p(a, b)) || (*sign == '>' && mpfr_greater_p(a, b)) ||
           (sign[1] == '=' && mpfr_equal_p(a, b));
}

void big_operate(Big *z, const char *sign, const Big *a, const Big *b)
{
    if (*sign == '+' || *sign == '-') {
        (*sign == '+' ? mpfr_add : mpfr_sub)(z->re, a->re, b->re, NEAR);
        (*sign == '+' ? mpfr_add : mpfr_sub)(z->im, a->im, b->im, NEAR);
    } else if (*sign == '*') {
        multiply(z, a, b);
    } else if (*sign == '/') {
        divide(z, a, b);
    } else if (*sign == '^') {
        raise_to(z, a, b);
    } else if (*sign == ',') {
        Big turned;
        copy_of(&turned, b);
        big_apply(&turned, "i*");
        big_operate(z, "+", a, &turned);
        big_clear(&turned);
    } else {
        big_set_parts(z, compare(sign, a->re, b->re), 0);
    }
}

/* (f(x) + i g(x)) becomes (f(x) cos y + i g(x) sin y), where `z` holds x + iy on entry. */
static void turn(Big *z, int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t),
                 int (*g)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t))
{
    Big circle;
    copy_of(&circle, z);
    if (mpfr_regular_p(z->im) && mpfr_get_exp(z->im) > MOST_ANGLE_BITS)
        mpfr_set_nan(z->im);
    mpfr_sin_cos(circle.im, circle.re, z->im, NEAR);
    g(z->im, z->re, NEAR);
    f(z->re, z->re, NEAR);
    mpfr_mul(z->re, z->re, circle.re, NEAR);
    mpfr_mul(z->im, z->im, circle.im, NEAR);
    big_clear(&circle);
}

static void logarithm(Big *z)
{
    if (is_zero(z))
        return;
    Big a;
    copy_of(&a, z);
    if (mpfr_zero_p(a.im))
        mpfr_set_zero(a.im, 1);
    mpfr_atan2(z->im, a.im, a.re, NEAR);
    mpfr_hypot(z->re, a.re, a.im, NEAR);
    mpfr_log(z->re, z->re, NEAR);
    big_clear(&a);
}

/* A function as two chains of simpler ones applied to z, and the operator that joins them. */
static const struct {
    const char *name, *first[4], *sign, *second[4], *after[3];
} composites[] = {
    {"sqr", {0}, "*", {0}, {0}},
    {"recip", {"one"}, "/", {0}, {0}},
    {"sqrt", {0}, "^", {"one", "half"}, {0}},
    {"tan", {"sin"}, "/", {"cos"}, {0}},
    {"cotan", {"cos"}, "/", {"sin"}, {0}},
    {"tanh", {"sinh"}, "/", {"cosh"}, {0}},
    {"cotanh", {"cosh"}, "/", {"sinh"}, {0}},
    {"asin", {"i*"}, "+", {"sqr", "-", "1+", "sqrt"}, {"log", "i*", "-"}},
    {"acos", {"acosh", "i*", "-"}, NULL, {0}, {0}},
    {"asinh", {0}, "+", {"sqr", "1+", "sqrt"}, {"log"}},
    {"acosh", {0}, "+", {"sqr", "-1+", "sqrt"}, {"log"}},
    {"atan", {"i*", "-", "1+"}, "/", {"i*", "1+"}, {"log", "i*", "half"}},
    {"atanh", {"1+"}, "/", {"-", "1+"}, {"log", "half"}},
    {"sin", {"i*", "sinh", "i*", "-"}, NULL, {0}, {0}},
    {"cos", {"i*", "cosh"}, NULL, {0}, {0}},
    {"cosxx", {"cos", "conj"}, NULL, {0}, {0}},
    {"i*", {"conj", "flip"}, NULL, {0}, {0}},
    {"abs", {"absre", "absim"}, NULL, {0}, {0}},
    {"imag", {"flip", "real"}, NULL, {0}, {0}},
    {"one", {"zero", "1+"}, NULL, {0}, {0}},
    {"ident", {0}, NULL, {0}, {0}},
};

static void apply_all(Big *z, const char *const *names, size_t most)
{
    for (size_t i = 0; i < most && names[i]; i++)
        big_apply(z, names[i]);
}

static void apply_composite(Big *z, const char *name)
{
    size_t row = 0;
    while (strcmp(composites[row].name, name) != 0)
        if (++row == COUNT_OF(composites))
            abort();
    Big second;
    copy_of(&second, z);
    apply_all(z, composites[row].first, COUNT_OF(composites[row].first));
    /* Just above the real axis, these take the root of a number just below it. */
    int side = mpfr_zero_p(second.im) ? mpfr_sgn(second.re) : 0;
    apply_all(&second, composites[row].second, COUNT_OF(composites[row].second));
    if (side != 0 && strcmp(name, side > 0 ? "asin" : "acosh") == 0)
        mpfr_neg(second.im, second.im, NEAR);
    if (composites[row].sign)
        big_operate(z, composites[row].sign, z, &second);
    apply_all(z, composites[row].after, COUNT_OF(composites[row].after));
    big_clear(&second);
}

/* False unless it is a function that treats the two parts alike. */
static bool apply_to_part(mpfr_t part, const char *name)
{
    if (strcmp(name, "round") == 0)
        mpfr_add_d(part, part, 0.5, NEAR);
    if (strcmp(name, "floor") == 0 || strcmp(name, "round") == 0)
        mpfr_floor(part, part);
    else if (strcmp(name, "ceil") == 0)
        mpfr_ceil(part, part);
    else if (strcmp(name, "trunc") == 0)
        mpfr_trunc(part, part);
    else if (strcmp(name, "-") == 0)
        mpfr_neg(part, part, NEAR);
    else if (strcmp(name, "half") == 0)
        mpfr_div_2ui(part, part, 1, NEAR);
    else if (strcmp(name, "zero") == 0)
        mpfr_set_zero(part, 1);
    else
        return false;
    return true;
}

void big_apply(Big *z, const char *name)
{
    if (apply_to_part(z->re, name))
        apply_to_part(z->im, name);
    else if (strcmp(name, "1+") == 0 || strcmp(name, "-1+") == 0)
        mpfr_add_si(z->re, z->re, *name == '-' ? -1 : 1, NEAR);
    else if (strcmp(name, "conj") == 0)
        mpfr_neg(z->im, z->im, NEAR);
    else if (strcmp(name, "flip") == 0)
        mpfr_swap(z->re, z->im);
    else if (strcmp(name, "absre") == 0)
        mpfr_abs(z->re, z->re, NEAR);
    else if (strcmp(name, "absim") == 0)
        mpfr_abs(z->im, z->im, NEAR);
    else if (strcmp(name, "|") == 0)
        mpfr_fmma(z->re, z->re, z->re, z->im, z->im, NEAR);
    else if (strcmp(name, "cabs") == 0)
        mpfr_hypot(z->re, z->re, z->im, NEAR);
    else if (strcmp(name, "exp") == 0)
        turn(z, mpfr_exp, mpfr_exp);
    else if (strcmp(name, "sinh") == 0)
        turn(z, mpfr_sinh, mpfr_cosh);
    else if (strcmp(name, "cosh") == 0)
        turn(z, mpfr_cosh, mpfr_sinh);
    else if (strcmp(name, "log") == 0)
        logarithm(z);
    else if (strcmp(name, "real") != 0)
        apply_composite(z, name);
    if (strcmp(name, "|") == 0 || strcmp(name, "cabs") == 0 || strcmp(name, "real") == 0)
        mpfr_set_zero(z->im, 1);
}
