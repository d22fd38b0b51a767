#include "support/harness.h"

#include "base/memory.h"
#include "scene/scene_formula.h"
#include "scene/settings.h"
#include "support/graph_orbit.h"
#include "support/oracle_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Numeric PIXEL = {0.375, -0.25};

/* `settings` are as for test_scene. */
static Scene scene_of(const char *text, const char *settings)
{
    char *all = text_format("julia= iterations=77 %s", settings);
    Scene scene = test_scene(all);
    free(all);
    Error err = {0};
    if (!setting_parse(setting_find("formula"), &scene, text, &err))
        fail_msg("%s: %s", text, err.message);
    return scene;
}

static const Formula *compiled(const char *text, const char *settings)
{
    Scene scene = scene_of(text, settings);
    Error err = {0};
    const Formula *formula = scene_compile(&scene, &err);
    assert_ok(formula, err);
    scene_release(&scene);
    return formula;
}

static void values_are_as_worked_out_by_hand(void **state)
{
    (void)state;
    static const struct {
        const char *text, *settings;
        int steps;
        Numeric z;
    } cases[] = {
        {"-z^2", "start=3", 1, {-9, 0}},
        {"z=3: z=-z^2", "", 1, {9, 0}},
        {"z^3^2", "start=2", 1, {512, 0}},
        {"z=2: z=z^3^2", "", 1, {64, 0}},
        {"2^-z*3", "start=1", 1, {1.5, 0}},
        {"Z = Z/2/4 - 1 - 0.5i ; remark", "start=16", 1, {1, -0.5}},
        {"|z| + i*cabs(z)", "start=(3,4)", 1, {25, 5}},
        {"abs(z) + 10*absre(z) + 100*absim(z)", "start=-1-i", 1, {-89, 91}},
        {"z+1 then 10*z", "", 3, {11, 0}},
        {"z + zprev", "start=1", 6, {13, 0}},
        {"z + n", "", 4, {6, 0}},
        {"z + c", "julia=2,3", 1, {2.375, 2.75}},
        {"z + c", "plane=inverted start=-1/c/4", 0, {0.375 / -4, 0.25 / 4}},
        {"z^power + p2*fn3(z)", "power=-2 p2=0,1 fn3=recip start=2", 1, {0.25, 0.5}},
        {"z=1: z = 1 || 0 && 0, 1", "", 1, {0, 0}},
        {"z=(1,2): z = sqr(z) + Last Sqr", "", 1, {2, 4}},
        {"z=1,2, k=3: z = z*k", "", 1, {3, 6}},
        {"z=0: z = z^(-2) + 5", "", 1, {5, 0}},
        {"z=1: z = z + 1 \\\n 0, z < 25", "", 9, {31, 0}},
        {"{ z = z + 1, z < 3 }", "", 9, {3, 0}},
        {"Name (XAXIS) { ; {remark}\r\n z = a = 2 :\r\n z = z*a + unset\r\n}\r\n", "", 2, {8, 0}},
        {"z=1: if (z > 0) && (z > 5)\n z = 7\n end if", "", 1, {7, 0}},
        {"z=1: if (z>5), z=2, else if (z>0), z=3, else, z=4, endif", "", 1, {3, 0}},
        {"z=1: z=z+1, if (z < 4), 1, endif", "", 9, {4, 0}},
        {"z=0: z = maxit + flip(ismand)", "", 1, {77, 1}},
        {"z=pixel: z = z*ismand + p1", "julia=2,3", 1, {2, 3}},
        {"z=9, c=pixel: z = z + c", "julia=2,3", 1, {2.375, 2.75}},
        {"z=0: z = trunc(p1*100)", "p1=0.29", 1, {28, 0}},
        {"z=0: z = scrnpix + 100*whitesq", "re=0 im=0 zoom=2 size=10x6", 1, {106, 3}},
        {"z=0: z = scrnpix", "re=0 im=0 zoom=2 size=10x6 rotate=90", 1, {4, 4}},
        {"z=0: z = scrnmax + center + magxmag", "re=1 im=2 zoom=8 size=10x6", 1, {15, 9}},
        {"z=0: z = sqrt(-4) + 10*sqrt(-p1) + 100*sqrt(-p1*p2*p2)", "p1=4 p2=-1", 1, {0, -218}},
        {"z=0: z = (p1*p2)^0.5 + 10*(p2*p1)^0.5 + 100*sqrt(0-p1)", "p1=4 p2=-1", 1, {0, 218}},
        {"a=b=0: z = b, b = a + 1, a = pixel, 1", "", 3, {1.375, -0.25}},
        {"z=10: z = z*z", "", 50, {1e8, 0}},
        {"sqrt(conj(z))", "start=-4", 1, {0, 2}},
        {"acos(z)", "start=-2", 1, {M_PI, 1.3169578969248168}},
        {"asin(real(z))", "start=2", 1, {M_PI / 2, 1.3169578969248168}},
        {"asin(real(z))", "start=-2", 1, {-M_PI / 2, 1.3169578969248168}},
        {"acos(real(z)) + 10*acos(imag(z))", "start=(-0.5,0.5)", 1, {8 * M_PI / 3, 0}},
        {"z=0: z = z + 1, idle = 1/(z - 3), z < 7", "", 9, {3, 0}},
        {"z=0: z = z + 1, if (z > 4), idle = 1/(z - 3), endif, z < 7", "", 9, {7, 0}},
        {"z=0, k=0: k = k + 1, z = z + 6/(3 - k)", "", 9, {9, 0}},
        {"z=0, x=1: z = z + 1, x = x/1e50, idle = recip(x), z < 7", "", 9, {4, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Formula *formula = compiled(cases[i].text, cases[i].settings);
        Numeric z = graph_orbit(formula, PIXEL, cases[i].steps, NULL);
        if (!(hypot(z.re - cases[i].z.re, z.im - cases[i].z.im) < 1e-12))
            fail_msg("%s gives %.15g,%.15g", cases[i].text, z.re, z.im);
        formula_release(formula);
    }
}

static void errors_point_at_the_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "column 1: expected a number, a name or \"(\", found the end"},
        {"z^2+*c", "column 5: expected a number, a name or \"(\", found \"*\""},
        {"(z^2+c", "column 7: expected an operator or \")\", found the end"},
        {"2z+c", "column 2: expected an operator or \"then\", found \"z\"; a product needs \"*\""},
        {"z**2", "column 3: expected a number, a name or \"(\", found \"*\"; a power is written "
                 "with \"^\""},
        {"*z", "column 1: expected a number, a name or \"(\", found \"*\""},
        {"ln(z)", "column 1: there is no function called \"ln\"; write \"log\""},
        {"log(z,2)", "column 6: expected \")\": a function takes one argument"},
        {"z^{2}", "column 3: the character \"{\" has no meaning here; write \"(\""},
        {"z^2+k", "column 5: expected z, c, zprev, i, pi, e, p1 to p5 or a function, found \"k\""},
        {"c*z(1-z)", "column 3: there is no function called \"z\"; a product needs \"*\""},
        {"sin z", "column 5: expected \"(\", found \"z\""},
        {"z\xc2\xb2+c", "column 2: the character \"\xc2\xb2\" has no meaning here; write \"^2\""},
        {"z+\x1b", "column 3: the character \"\\x1b\" has no meaning here"},
        {"z+1e9999999", "column 3: an exponent has at most 6 digits"},
        {"z=0:\n  z = z +\n|z|<4", "line 2, column 10: expected a number, a name or \"(\", found "
                                   "the end of the line"},
        {"z=0: if (z), z=1", "column 17: expected \"endif\", found the end"},
        {"z=0: z=1, else", "column 11: this \"else\" has no \"if\""},
        {"z=0: z=1: z", "column 9: a body has only one \":\""},
        {"{z=0: z=1", "column 10: expected \"}\", found the end"},
        {"z=0: z=|z, 1", "column 10: expected an operator or \"|\", found \",\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        assert_null(formula_compile(&(FormulaDesc){.text = cases[i][0]}, NULL, &err));
        assert_int_equal(err.kind, ERROR_INPUT);
        assert_string_equal(err.message, cases[i][1]);
    }
}

static void each_limit_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *head, *piece;
        int count;
        const char *tail, *complaint;
    } cases[] = {
        {"", "z+", 20000, "z", "longer than 32768 bytes"},
        {"", "(", 20000, "z", "nested more than 100 deep"},
        {"", "-", 20000, "z", "nested more than 100 deep"},
        {"", "z^", 10000, "z", "nested more than 100 deep"},
        {":", "a=", 10000, "z", "nested more than 100 deep"},
        {":", "if(z),", 5000, "z", "nested more than 100 deep"},
        {"", "z*", 9000, "z", "more than 8192 operations"},
        {"", "z then ", 32, "z", "at most 32 steps"},
        {":", "z=z+v#,v#=z,", 300, "z", "more than 256 variables"},
        {":", "v#,", 2000, "z", "at most 1024 variables"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = memory_zeroed(2, FORMULA_MAX_LENGTH);
        char *end = stpcpy(text, cases[i].head);
        for (int k = 0; k < cases[i].count; k++)
            for (const char *at = cases[i].piece; *at; at++)
                end += *at == '#' ? sprintf(end, "%d", k) : sprintf(end, "%c", *at);
        stpcpy(end, cases[i].tail);
        Error err = {0};
        assert_null(formula_compile(&(FormulaDesc){.text = text}, NULL, &err));
        if (!strstr(err.message, cases[i].complaint))
            fail_msg("%s...: %s", cases[i].piece, err.message);
        free(text);
    }
}

static int count_of(const Formula *formula, Op op)
{
    int count = 0;
    for (int i = 0; i < formula->node_count; i++)
        count += formula->nodes[i].op == op;
    return count;
}

static void the_graph_is_no_more_than_it_needs_to_be(void **state)
{
    (void)state;
    static const struct {
        const char *text, *settings;
        Op op;
        int count, states;
        double degree, radius;
    } cases[] = {
        {"sin(z*c) + sin(c*z)", "", OP_SIN, 1, 1, 0, 0},
        {"z*z + c - zprev", "", OP_SQR, 1, 2, 2, 0},
        {"z^(real(p1) - 1)", "p1=6,0.1", OP_POWER, 1, 1, 5, 0},
        {"z^p1", "p1=3.00000000000000000001", OP_POW, 1, 1, 3, 0},
        {"z^(3 + 1e-30)", "", OP_POW, 1, 1, 3, 0},
        {"e^z + 2^z", "", OP_POW, 0, 1, 0, 0},
        {"magnet", "", OP_DIV, 1, 1, 2, 0},
        {"c=pixel: if (p1 == 1), c=c/z, endif, z=z*z+c, k=k+1, |z| <= 9", "", OP_DIV, 0, 1, 2, 3},
        {"c=pixel: if (p1 == 1), c=c/z, endif, z=z*z+c, 5 > cabs(z)", "p1=1", OP_DIV, 1, 2, 2, 5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Formula *formula = compiled(cases[i].text, cases[i].settings);
        if (count_of(formula, cases[i].op) != cases[i].count ||
            formula->state_count != cases[i].states ||
            formula->phases[0].degree != cases[i].degree || formula->own_radius != cases[i].radius)
            fail_msg("%s is\n%s", cases[i].text, formula_listing(formula));
        formula_release(formula);
    }
}

static void a_variable_that_fractint_would_carry_over_is_noticed(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "z=0: t=z*z, z=t+never, |z|<4", "w=pixel: w=w*w, z=w, |z|<4",
        "z=0: k=k+1, z=z+k, |z|<4",     "odd=(odd==0), z=odd*pixel: z=z*z, |z|<4",
        "c=pixel: z=z*z+c, |z|<4",      "z=0: z=k, k=pixel, |z|<4"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const Formula *formula = compiled(bodies[i], "");
        assert_int_equal(formula->carries_over, i > 1);
        formula_release(formula);
    }
}

static void dragging_a_parameter_keeps_the_shape(void **state)
{
    (void)state;
    const Formula *first = compiled("p1*z^2 + p2 + c + 1", "p1=1 p2=0 julia=1,1");
    const Formula *second = compiled("p1*z^2 + p2 + c + 1", "p1=0.7 p2=0.7 julia=2,1");
    assert_true(formula_same_shape(first, second));
    assert_false(formula_same(first, second));
    formula_release(first);
    formula_release(second);
}

/* False if the orbit is so wild that doubles cannot follow it, which the oracle shows by giving
 * another value in fewer digits. */
static bool check_against_oracle(const Scene *scene, int steps)
{
    Numeric want[2];
    int want_steps = 0;
    for (int fine = 0; fine < 2; fine++) {
        Big point;
        big_init(&point, fine ? 128 : 40);
        big_set_parts(&point, 0.3712, -0.2539);
        TextOrbit *orbit = text_orbit_start(scene, point.re, point.im);
        bool own_test = formula_is_body(scene_formula_text(scene));
        for (want_steps = 1; (text_orbit_step(orbit) || !own_test) && want_steps < steps;)
            want_steps++;
        const Big *z = text_orbit_z(orbit);
        want[fine] = (Numeric){mpfr_get_d(z->re, MPFR_RNDN), mpfr_get_d(z->im, MPFR_RNDN)};
        text_orbit_end(orbit);
        big_clear(&point);
    }
    double tolerance = 1e-7 * (1 + hypot(want[1].re, want[1].im));
    if (!(hypot(want[0].re - want[1].re, want[0].im - want[1].im) < tolerance && tolerance < 1))
        return false;
    const Formula *formula = scene_compile(scene, &(Error){0});
    int taken = 0;
    Numeric z = graph_orbit(formula, (Numeric){0.3712, -0.2539}, steps, &taken);
    if (taken != want_steps || !(hypot(z.re - want[1].re, z.im - want[1].im) < tolerance))
        fail_msg("%s gives %g,%g at step %d, and should give %g,%g at step %d",
                 scene_formula_text(scene), z.re, z.im, taken, want[1].re, want[1].im, want_steps);
    formula_release(formula);
    return true;
}

static void every_name_and_function_agrees_with_the_oracle(void **state)
{
    (void)state;
    for (int i = 0; i < 2 * formula_count; i++) {
        Scene scene = test_scene(i % 2 ? "julia=0.3,0.6" : "julia=");
        scene_choose_formula(&scene, i / 2);
        assert_true(check_against_oracle(&scene, 4));
        scene_release(&scene);
    }
    for (int i = 0; formula_function_name(i); i++) {
        char *settings = text_format("fn1=%s start=c", formula_function_name(i));
        Scene scene =
            scene_of("fn1(5*z) + 2*fn1(-4*z) + 3*fn1(conj(z)) + fn1(real(z)) + c", settings);
        assert_true(check_against_oracle(&scene, 1));
        scene_release(&scene);
        free(settings);
    }
}

#define PICK(seed, ...)                                                                            \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[(size_t)nrand48(seed) % COUNT_OF(((const char *[]){__VA_ARGS__}))])

static void write_expression(char **text, unsigned short *seed, int depth, bool body)
{
    long kind = depth == 0 ? 0 : 1 + nrand48(seed) % 5;
    if (kind == 0) {
        text_append(text, "%s",
                    body ? PICK(seed, "z", "z", "a", "b", "k", "pixel", "p1", "1", "0", "(.5,-1)")
                         : PICK(seed, "z", "z", "zprev", "c", "n", "p1", "1", "0", "0.7i", "-z"));
    } else if (kind == 1) {
        text_append(text, "%s(",
                    PICK(seed, "", "-", "sqr", "sin", "abs", "flip", "real", "imag", "conj", "cabs",
                         "cosh", "fn1"));
        write_expression(text, seed, depth - 1, body);
        text_append(text, ")%s", PICK(seed, "", "", "^2", "^3", "/3"));
    } else {
        write_expression(text, seed, depth - 1, body);
        text_append(text, "%s", PICK(seed, "+", "+", "-", "*", "*", "*", "<.01+", ">=.01+", "&&"));
        write_expression(text, seed, (int)(nrand48(seed) % depth), body);
    }
}

static void write_statements(char **text, unsigned short *seed, int depth)
{
    for (long count = 1 + nrand48(seed) % 3; count > 0; count--) {
        bool branches = depth > 0 && nrand48(seed) % 3 == 0;
        text_append(text, "%s",
                    branches ? "if(.3<" : PICK(seed, "z=", "z=z+", "a=", "b=a=", "k=k+"));
        write_expression(text, seed, (int)(nrand48(seed) % 3), true);
        text_append(text, branches ? ")\n" : ",");
        if (!branches)
            continue;
        write_statements(text, seed, depth - 1);
        text_append(text, "%s", PICK(seed, "", "else\n", "elseif(a<.4)\n", "elseif(p1<0)\n"));
        write_statements(text, seed, depth - 1);
        text_append(text, "endif\n");
    }
}

static void random_formulas_agree_with_the_oracle(void **state)
{
    (void)state;
    enum { ROUNDS = 600 };
    unsigned short seed[3] = {1, 8, 18};
    int judged = 0;
    for (int round = 0; round < ROUNDS; round++) {
        char *text = text_copy(round % 2 ? PICK(seed, "z=pixel,", "z=pixel,a=b=1,") : "z/2+(");
        if (round % 2) {
            if (round % 4 == 1)
                write_statements(&text, seed, 1);
            text_append(&text, "k=1:");
            write_statements(&text, seed, 2);
            text_append(&text, "%s", PICK(seed, "z=z+a+b+k, |z|<50", "z=z*k+a,1", ""));
        } else {
            write_expression(&text, seed, 4, false);
            text_append(&text, "%s", PICK(seed, ")", ") then z*c+1"));
        }
        Scene scene = scene_of(text, PICK(seed, "p1=0.3,0.2 start=c", "p1=-2 julia=0.1,0.4"));
        judged += check_against_oracle(&scene, 3);
        scene_release(&scene);
        free(text);
    }
    assert_true(judged > ROUNDS * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_as_worked_out_by_hand),
        cmocka_unit_test(errors_point_at_the_place),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(the_graph_is_no_more_than_it_needs_to_be),
        cmocka_unit_test(a_variable_that_fractint_would_carry_over_is_noticed),
        cmocka_unit_test(dragging_a_parameter_keeps_the_shape),
        cmocka_unit_test(every_name_and_function_agrees_with_the_oracle),
        cmocka_unit_test(random_formulas_agree_with_the_oracle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
