#include "support/harness.h"

#include "base/memory.h"
#include "scene/decimal.h"

#include <stdlib.h>

static void assert_text(char *got, const char *want)
{
    assert_non_null(got);
    assert_string_equal(got, want);
    free(got);
}

static void reads_every_spelling_and_keeps_it(void **state)
{
    (void)state;
    const char *good[] = {"0", "-0.750", "+.5", "5.", "010", "1.0e+012", "4E533", "1e-100000"};
    Error err = {0};
    for (size_t i = 0; i < COUNT_OF(good); i++)
        assert_text(decimal_read(good[i], &err), good[i]);
    assert_text(decimal_read(" \t1.5\r\n", &err), "1.5");
}

static void refuses_what_is_not_a_number(void **state)
{
    (void)state;
    const char *bad[] = {"",    ".",   "-",  "-0,75", "nan",   "inf", "0x10",
                         "1 2", "--1", "1e", "e5",    "1.2.3", "1@5", "1e99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        Error err = {0};
        assert_null(decimal_read(bad[i], &err));
        assert_int_equal(err.kind, ERROR_INPUT);
    }
}

static void integers_may_have_exponents_but_no_fraction(void **state)
{
    (void)state;
    Error err = {0};
    int64_t value = 0;
    assert_ok(decimal_read_integer("2.5e3", 1, 10000, &value, &err), err);
    assert_int_equal(value, 2500);
    assert_ok(decimal_read_integer("010", 1, 10000, &value, &err), err);
    assert_false(decimal_read_integer("1.00000000000000000001", 1, 10000, &value, &err));
    assert_false(decimal_read_integer("1e999", 1, 10000, &value, &err));
    assert_int_equal(value, 10);
}

static void doubles_are_short_and_read_back(void **state)
{
    (void)state;
    assert_text(decimal_from_double(0.1), "0.1");
    assert_text(decimal_from_double(-0.0), "0");
    assert_text(decimal_from_double(1e6), "1000000");
    assert_text(decimal_from_double(-2.5e-7), "-2.5e-7");
    assert_text(decimal_from_double(0.1 + 0.2), "0.30000000000000004");
}

static void sums_carry_borrow_and_round(void **state)
{
    (void)state;
    assert_text(decimal_add("0.999999", "1e-6", 8), "1");
    assert_text(decimal_add("-1", "1e-6", 8), "-0.999999");
    assert_text(decimal_add("0.001", "-0.003", 8), "-0.002");
    assert_text(decimal_add("-0.25", "25e-2", 8), "0");
    assert_text(decimal_add("99.5", "0", 0), "100");
    assert_text(decimal_add("-0.123456", "0", 4), "-0.1235");
}

static char *random_number(gmp_randstate_t random, mpfr_t value)
{
    mpfr_urandomb(value, random);
    mpfr_sub_d(value, value, 0.5, MPFR_RNDN);
    mpfr_mul_2si(value, value, 8 - (long)gmp_urandomm_ui(random, 200), MPFR_RNDN);
    char *text = decimal_from_digits(value, 30);
    mpfr_set_str(value, text, 10, MPFR_RNDN);
    return text;
}

static void arithmetic_on_digits_agrees_with_mpfr(void **state)
{
    (void)state;
    gmp_randstate_t random;
    gmp_randinit_default(random);
    MPFR_DECL_INIT(a, 512);
    MPFR_DECL_INIT(b, 512);
    MPFR_DECL_INIT(want, 512);
    MPFR_DECL_INIT(got, 64);
    for (int i = 0; i < 2000; i++) {
        char *a_text = random_number(random, a);
        char *b_text = random_number(random, b);
        mpfr_add(want, a, b, MPFR_RNDN);
        char *sum = decimal_from_places(want, 120);
        assert_text(decimal_add(a_text, b_text, 120), sum);

        decimal_difference(got, sum, a_text);
        mpfr_div(got, got, b, MPFR_RNDN);
        assert_near(mpfr_get_d(got, MPFR_RNDN), 1, 1e-15);

        decimal_to_mpfr(got, sum);
        mpfr_div(got, got, want, MPFR_RNDN);
        assert_near(mpfr_get_d(got, MPFR_RNDN), 1, 1e-15);
        free(sum);
        free(b_text);
        free(a_text);
    }
    gmp_randclear(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling_and_keeps_it),
        cmocka_unit_test(refuses_what_is_not_a_number),
        cmocka_unit_test(integers_may_have_exponents_but_no_fraction),
        cmocka_unit_test(doubles_are_short_and_read_back),
        cmocka_unit_test(sums_carry_borrow_and_round),
        cmocka_unit_test(arithmetic_on_digits_agrees_with_mpfr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
