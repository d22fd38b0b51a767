/* Typed formulas in shallow views, against the oracle and against the tuned loops. */
#include "support/devices.h"
#include "support/oracle.h"
#include "support/survey.h"

#include "base/memory.h"

#include <stdlib.h>

static Scene typed_scene(const char *formula, const char *settings)
{
    return test_typed_scene(formula, "re=0.1 im=0.05 zoom=1 size=48x32 iterations=60 %s", settings);
}

static int samples_of(const Scene *scene)
{
    return scene->width * scene->height;
}

static void counts_are_the_oracles(void **state)
{
    static const char *const cases[][2] = {
        {"c*z*(1-z)", "start=0.5 re=1"},
        {"z^2+c then abs(z)^2+c then conj(z)^3+c", ""},
        {"z^2+c-0.5*zprev", "julia=0.56667,0"},
        {"c*cos(z)", "zoom=0.5 iterations=12"},
        {"sinh(z)+tan(z)/3+sqrt(c)*log(z+3)", "iterations=12 bailout=8"},
        {"z^2.5+flip(c)", "iterations=12"},
        {"z^2/(1+cabs(z)/9)+floor(4*c)/8+c/2", "iterations=20"},
        {"((z^2+c-1)/(2*z+c-2))^2", "re=1.3 zoom=0.8 converge=0.001"},
        /* Its ninth powers overflow floats. */
        {"z-(z^9-1)/(9*z^8)", "julia=0,0 converge=0.001 bailout=1e6 zoom=1.5 iterations=150"},
        {"z-(z^3-1)/(3*z^2)", "julia=0,0 converge=1e-12"},
        {"z=pixel, k=0: k=k+1, if (real(z)<0), z=z*z-pixel, else, z=(z-1)*pixel, endif, |z|<=4 && "
         "k<9",
         ""},
        {"z=pixel: old=z, z=z-(z^4-1)/(4*z^3), |z-old|>=0.00001", ""},
        /* On the left, the sums in their logarithms cancel every digit of a double. */
        {"z=pixel: z=asinh(1e9*z)/20+pixel, |z|<2", "iterations=12"},
        {"z=pixel: z=acosh(1e9*z)/20+pixel, |z|<2", "iterations=12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i][0], cases[i][1]);
        OracleSamples *samples = oracle_sample(&scene, 24);
        for (Device **device = ((Devices *)*state)->each; *device; device++) {
            for (int doubles = 0; doubles < 2; doubles++) {
                Survey got = survey(*device, doubles ? PRECISION_DOUBLE : PRECISION_SINGLE, &scene,
                                    (SurveyDesc){.details = (i + (size_t)doubles) % 2});
                Verdict verdict = oracle_judge(samples, got.counts);
                if (verdict.wrong || verdict.escaped < 4)
                    fail_msg("%s on %s: %d wrong, %d escaped", cases[i][0], (*device)->name,
                             verdict.wrong, verdict.escaped);
                for (int k = 0; k < samples_of(&scene); k++)
                    assert_int_not_equal(got.counts[k], COUNT_LOST);
                survey_release(&got);
            }
        }
        free(samples);
        scene_release(&scene);
    }
}

static void divisors_of_any_size_are_exact(void **state)
{
    static const char *const cases[][2] = {
        {"z-(z^31-1)/(31*z^30)", "re=0.58 zoom=300"},
        {"z-(exp(z)-1)/exp(z)", "re=-6.7 zoom=100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = test_typed_scene(
            cases[i][0], "julia=0,0 converge=0.001 bailout=1e6 size=2x2 iterations=900 %s",
            cases[i][1]);
        double want = oracle_count(&scene, 0.5, 0.5);
        assert_in_range(want, 300, 900);
        for (Device **device = ((Devices *)*state)->each; *device; device++) {
            Survey got = survey(*device, PRECISION_SINGLE, &scene, (SurveyDesc){0});
            assert_near(count_to_double(got.counts[0]), want, 0.5);
            survey_release(&got);
        }
        scene_release(&scene);
    }
}

/* Their last steps overflow floats. */
static void smooth_counts_do_not_depend_on_the_precision(void **state)
{
    static const char *const cases[][2] = {{"z^2+0.2*exp(z)+c", "iterations=8"},
                                           {"c*cos(z)", "zoom=0.3 iterations=4"},
                                           {"z^24+c", "iterations=4"},
                                           {"z^2+c+1e-20*z^24", "iterations=5"}};
    Device *device = ((Devices *)*state)->each[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i][0], cases[i][1]);
        Survey got = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){0});
        Survey want = survey(device, PRECISION_DOUBLE, &scene, (SurveyDesc){0});
        assert_int_equal(got.status.float_bits, 32);
        for (int k = 0; k < samples_of(&scene); k++)
            if (count_escaped(want.counts[k]))
                assert_near(count_to_double(got.counts[k]), count_to_double(want.counts[k]), 0.005);
        survey_release(&got);
        survey_release(&want);
        scene_release(&scene);
    }
}

/* The first step takes these orbits to 1e-39 and 1e-85, and 0 repels them. */
static void an_orbit_that_plunges_to_zero_comes_back(void **state)
{
    for (int re = 95; re <= 200; re += 105) {
        Scene scene = test_typed_scene("c*z*exp(-z)",
                                       "julia=-3,-2 re=%d zoom=0.1 size=1x1 iterations=400", re);
        double want = oracle_count(&scene, 0.5, 0.5);
        assert_in_range(want, 50, 400);
        for (Device **device = ((Devices *)*state)->each; *device; device++) {
            Survey got = survey(*device, PRECISION_SINGLE, &scene, (SurveyDesc){0});
            assert_near(count_to_double(got.counts[0]), want, 0.5);
            survey_release(&got);
        }
        scene_release(&scene);
    }
}

/* In the first two, orbits are drawn in and then thrown out by their rounding. */
static void floats_are_used_only_where_they_agree_with_doubles(void **state)
{
    static const struct {
        const char *formula;
        int float_bits;
    } cases[] = {
        {"z^2+c+0.01*i*n", 64}, {"z^2+c-0.005*n", 64}, {"c*cos(z)", 32}, {"z^2+c-0.5*zprev", 32}};
    Device *device = ((Devices *)*state)->each[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i].formula, "iterations=400");
        Survey got = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){0});
        Survey band = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){.rows = 8});
        assert_int_equal(got.status.float_bits, cases[i].float_bits);
        assert_false(got.status.inexact);
        assert_memory_equal(got.counts, band.counts, 8 * (size_t)scene.width * sizeof(Count));
        survey_release(&got);
        survey_release(&band);
        scene_release(&scene);
    }
}

static void single_gives_the_counts_of_doubles(void **state)
{
    static const struct {
        const char *formula, *view;
        int float_bits;
    } cases[] = {
        /* Floats overflow, in the test or in a term that is switched off. */
        {"z=0: z=z*z+pixel, log(z^40)<150", "re=0 im=1 zoom=1e20", 32},
        {"z=pixel: z=(real(z)>9)*cosh(40*z)^2+z*z+pixel, |z|<16", "iterations=8", 32},
        /* Only the audit finds that these tests turn on digits that floats lack. */
        {"z=0: z=z*z+pixel, exp(z/3e7)<1+2e-8 && |z|<4", "iterations=8", 64},
        {"z=0: z=z*z+pixel, exp(z/3e7)<1+2e-8 && |z|<4", "re=0 im=1 zoom=1e6", 64},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i].formula, cases[i].view);
        for (Device **device = ((Devices *)*state)->each; *device; device++) {
            Survey got = survey(*device, PRECISION_SINGLE, &scene, (SurveyDesc){0});
            Survey want = survey(*device, PRECISION_DOUBLE, &scene, (SurveyDesc){0});
            assert_int_equal(got.status.float_bits, cases[i].float_bits);
            int escaped = 0;
            int wrong = 0;
            for (int k = 0; k < samples_of(&scene); k++) {
                if (!count_escaped(want.counts[k]))
                    continue;
                escaped++;
                wrong +=
                    !(fabs(count_to_double(got.counts[k]) - count_to_double(want.counts[k])) < 0.5);
            }
            if (escaped < samples_of(&scene) / 2 || wrong > escaped / 200)
                fail_msg("%s on %s: %d of %d wrong", cases[i].formula, (*device)->name, wrong,
                         escaped);
            survey_release(&got);
            survey_release(&want);
        }
        scene_release(&scene);
    }
}

static bool details_agree(const Detail *a, const Detail *b)
{
    float distance = hypotf(a->away_x, a->away_y);
    return hypotf(a->away_x - b->away_x, a->away_y - b->away_y) <= 0.01F * distance &&
           fabsf(a->angle - b->angle) < 0.01F && fabsf(a->closest - b->closest) < 0.01F &&
           fabsf(a->lead - b->lead) < 0.02F && fabsf(a->stripe - b->stripe) < 0.01F &&
           fabsf(a->trap - b->trap) < 0.01F;
}

static void a_built_in_formula_has_the_same_counts_and_details_when_typed(void **state)
{
    static const char *const cases[][3] = {
        {"mandelbrot", "z*z+c", "re=-0.5 rotate=30 mirror=true"},
        {"mandelbrot", "z^3+c", "power=3 julia=0.4,0.1 stretch=1.5 stretch-angle=20"},
        {"burning-ship", "abs(z)^2+c", "re=-0.5 im=0.5 rotate=-50"},
    };
    Device *device = ((Devices *)*state)->each[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene tuned = typed_scene(cases[i][0], cases[i][2]);
        Scene typed = typed_scene(cases[i][1], cases[i][2]);
        Survey want = survey(device, PRECISION_SINGLE, &tuned, (SurveyDesc){.details = true});
        Survey got = survey(device, PRECISION_SINGLE, &typed, (SurveyDesc){.details = true});
        Survey plain = survey(device, PRECISION_SINGLE, &typed, (SurveyDesc){0});
        int compared = 0;
        int alike = 0;
        for (int k = 0; k < samples_of(&typed); k++) {
            const Detail *detail = &want.details[k];
            if (hypotf(detail->away_x, detail->away_y) < 0.2F)
                continue;
            assert_near(count_to_double(got.counts[k]), count_to_double(want.counts[k]), 0.02);
            assert_near(count_to_double(plain.counts[k]), count_to_double(want.counts[k]), 0.02);
            compared++;
            alike += details_agree(detail, &got.details[k]);
        }
        assert_true(compared > samples_of(&typed) / 2);
        assert_true(alike >= compared - compared / 50);
        survey_release(&want);
        survey_release(&got);
        survey_release(&plain);
        scene_release(&tuned);
        scene_release(&typed);
    }
}

/* The distance estimate points down the slope of the counts, which it knows nothing of. */
static void the_derivative_follows_the_counts(void **state)
{
    static const char *const cases[][2] = {
        {"z^2+sin(c)/cosh(c/2)+log(c+4)*tanh(c/3)", ""},
        {"z^2.5+sqrt(c+5)*exp(c/4)-cabs(c+i)", ""},
        {"z^2+real(c)+flip(imag(c))*2 then conj(z)^2+tan(c/2)", ""},
        {"z-(z^3-1)/(3*z^2)", "julia=0,0 converge=0.0001"},
    };
    Device *device = ((Devices *)*state)->each[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i][0], cases[i][1]);
        scene.width = scene.height = 96;
        Survey got = survey(device, PRECISION_DOUBLE, &scene, (SurveyDesc){.details = true});
        int compared = 0;
        int along = 0;
        for (int k = scene.width; k < samples_of(&scene) - scene.width; k++) {
            const Detail *detail = &got.details[k];
            double away = hypotf(detail->away_x, detail->away_y);
            if (away < 4 || k % scene.width == 0 || (k + 1) % scene.width == 0)
                continue;
            double right = count_to_double(got.counts[k - 1]) - count_to_double(got.counts[k + 1]);
            double up = count_to_double(got.counts[k + scene.width]) -
                        count_to_double(got.counts[k - scene.width]);
            compared++;
            along += right * detail->away_x + up * detail->away_y > 0.97 * away * hypot(right, up);
        }
        if (compared < 500 || along < compared - compared / 20)
            fail_msg("%s: %d of %d", cases[i][0], along, compared);
        survey_release(&got);
        scene_release(&scene);
    }
}

/* Along a line that crosses several bands, far from the set. */
static void counts_are_continuous_across_bands(void **state)
{
    static const char *const cases[][2] = {
        {"z^2+c", "re=0.8 im=0 zoom=5000 bailout=4"},
        {"z-(z^3-1)/(3*z^2)", "julia=0,0 converge=0.001 re=4 im=0 zoom=1000"},
        {"z=pixel: z=z*z+pixel, |z|<=4", "re=0.6 im=0 zoom=8000"},
    };
    Device *device = ((Devices *)*state)->each[0];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = typed_scene(cases[i][0], cases[i][1]);
        scene.width = 1000;
        scene.height = 1;
        Survey got = survey(device, PRECISION_DOUBLE, &scene, (SurveyDesc){0});
        assert_true(llabs(got.counts[0] - got.counts[scene.width - 1]) > 2 * COUNT_ONE);
        for (int k = 1; k < scene.width; k++)
            assert_near(count_to_double(got.counts[k]), count_to_double(got.counts[k - 1]), 0.1);
        survey_release(&got);
        scene_release(&scene);
    }
}

static void counts_do_not_depend_on_slices_or_bands(void **state)
{
    Device *device = ((Devices *)*state)->each[0];
    /* Its chaotic seas are never proved inside. */
    Scene scene = typed_scene("abs(z)^2+c", "re=-1.75 im=0 zoom=20 size=40x33 iterations=250000");
    Survey whole = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){.slice_ms = 1000});
    Survey band = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){.top = 8, .rows = 16});
    assert_true(band.slices > 1);
    assert_memory_equal(whole.counts + (ptrdiff_t)8 * scene.width, band.counts,
                        16 * (size_t)scene.width * sizeof(Count));
    survey_release(&whole);
    survey_release(&band);
    scene_release(&scene);
}

/* Newton's method for z^3 - 2z + 2 is drawn from 0 to the cycle 0, 1, and from -2 to its real root.
 */
static void details_tell_the_root_or_the_cycle_reached(void **state)
{
    Device *device = ((Devices *)*state)->each[0];
    Scene scene =
        typed_scene("z-(z^3-2*z+2)/(3*z^2-2)",
                    "julia=0,0 converge=0.001 re=-1 im=0 zoom=2 size=2x1 iterations=1000");
    Survey got = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){.details = true});
    assert_true(count_escaped(got.counts[0]));
    assert_near(got.details[0].modulus, -1.769292, 1e-4);
    assert_near(got.details[0].angle, 0.5, 1e-4);
    assert_int_equal(got.counts[1], COUNT_INSIDE);
    assert_near(got.details[1].modulus, -0.5, 1e-4);
    survey_release(&got);
    scene_release(&scene);
}

/* With |c| small, a z beyond the bailout comes back, and must have been seen there. */
static void an_escape_that_does_not_last_still_counts(void **state)
{
    Device *device = ((Devices *)*state)->each[0];
    Scene scene = typed_scene("c*z*z+300-z", "re=0 im=0 zoom=1e6 size=8x8");
    Survey got = survey(device, PRECISION_DOUBLE, &scene, (SurveyDesc){0});
    for (int k = 0; k < samples_of(&scene); k++)
        assert_near(count_to_double(got.counts[k]), 0.5, 0.5);
    survey_release(&got);
    scene_release(&scene);
}

int run_device_tests(Device *device)
{
    Devices devices = devices_like(device);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(counts_are_the_oracles, &devices),
        cmocka_unit_test_prestate(divisors_of_any_size_are_exact, &devices),
        cmocka_unit_test_prestate(an_orbit_that_plunges_to_zero_comes_back, &devices),
        cmocka_unit_test_prestate(smooth_counts_do_not_depend_on_the_precision, &devices),
        cmocka_unit_test_prestate(floats_are_used_only_where_they_agree_with_doubles, &devices),
        cmocka_unit_test_prestate(single_gives_the_counts_of_doubles, &devices),
        cmocka_unit_test_prestate(a_built_in_formula_has_the_same_counts_and_details_when_typed,
                                  &devices),
        cmocka_unit_test_prestate(the_derivative_follows_the_counts, &devices),
        cmocka_unit_test_prestate(counts_are_continuous_across_bands, &devices),
        cmocka_unit_test_prestate(counts_do_not_depend_on_slices_or_bands, &devices),
        cmocka_unit_test_prestate(details_tell_the_root_or_the_cycle_reached, &devices),
        cmocka_unit_test_prestate(an_escape_that_does_not_last_still_counts, &devices),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    devices_close(&devices);
    return failed;
}
