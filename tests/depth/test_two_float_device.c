/* Compares the two-float loops with doubles, pixel by pixel. Without a GPU they run on the host. */
#include "support/oracle.h"
#include "support/survey.h"
#include "support/two_float_device.h"

#include "base/memory.h"
#include "kernel/two_float.h"

#include <stdlib.h>

/* This much stretch is beyond plain floats even in a small picture. */
#define WIDE_VIEW "size=24x16 stretch=30 stretch-angle=40 iterations=3000"
/* A count may be out by the first, and by what a move of the second, in pixels, would change. */
#define CLOSE 1e-3
#define MOST_MOVE (1.0 / 256)
/* In pixels. Samples nearer than this to the boundary differ at any precision. */
#define LEAST_DISTANCE 0.01

static bool details_agree(Detail a, Detail b)
{
    float away = hypotf(a.away_x - b.away_x, a.away_y - b.away_y);
    return away <= 0.01F * hypotf(b.away_x, b.away_y) && fabsf(a.stripe - b.stripe) < 0.01F &&
           fabsf(a.trap - b.trap) < 0.01F && fabsf(a.closest - b.closest) < 0.1F;
}

/* Releases the scene. */
static void compare(Device *device, Scene scene, bool perturbed, bool details)
{
    Survey got = survey(device, PRECISION_SINGLE, &scene, (SurveyDesc){.details = details});
    Survey want = survey(device, PRECISION_DOUBLE, &scene, (SurveyDesc){.details = true});
    assert_int_equal(got.status.float_bits, TWO_FLOAT_BITS);
    assert_int_equal(got.status.perturbed, perturbed);
    int samples = scene.width * scene.height;
    int judged = 0;
    int unlike = 0;
    for (int i = 0; i < samples; i++) {
        double distance = hypotf(want.details[i].away_x, want.details[i].away_y);
        if (distance < LEAST_DISTANCE)
            continue;
        double error = count_to_double(got.counts[i]) - count_to_double(want.counts[i]);
        judged++;
        unlike += !(fabs(error) < CLOSE + MOST_MOVE / distance) ||
                  (details && !details_agree(got.details[i], want.details[i]));
    }
    if (unlike > 0 || judged < samples / 8)
        fail_msg("%s at %s, zoom %s: %d unlike of %d", got.status.number_type, scene.re, scene.zoom,
                 unlike, judged);
    survey_release(&got);
    survey_release(&want);
    scene_release(&scene);
}

static Scene wide_scene(const char *place, const char *view)
{
    char *settings = text_format(WIDE_VIEW " %s %s", place, view);
    Scene scene = test_scene(settings);
    free(settings);
    oracle_centre_on_boundary(&scene, 4);
    return scene;
}

static void every_loop_agrees_with_doubles(void **state)
{
    const char *places[] = {
        "julia= re=-0.1 im=0.95",
        "julia=0.7,0.9 re=-0.0151 im=0.6816",
        "power=3 julia=0.7,0.9 re=0.4525 im=0.5197",
        "power=8 julia= re=-0.7171 im=-0.4630 bailout=1e6",
        "formula=burning-ship julia= re=-0.2282 im=-1.1151",
        "formula=celtic julia=0.7,0.9 re=0.9225 im=-1.0471",
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        bool julia = !strstr(places[i], "julia= ");
        for (int details = 0; details <= 1; details++) {
            compare(*state, wide_scene(places[i], julia ? "zoom=30" : "zoom=1e6"), false, details);
            compare(*state, wide_scene(places[i], "zoom=1e15"), true, details);
            compare(*state, wide_scene(places[i], "zoom=1e100"), true, details);
        }
    }
}

static void direct_loops_with_a_small_bailout_or_shared_steps(void **state)
{
    compare(*state, wide_scene("julia= re=-0.1 im=0.95", "zoom=1e6 bailout=2"), false, false);
    compare(*state, wide_scene("julia= re=-0.1 im=0.95", "zoom=1e6 size=64x48"), false, false);
}

/* The last two have the largest z that can stay, and a c for which that is beyond 2. */
static void direct_loops_at_their_deepest(void **state)
{
    const char *places[] = {
        "julia= re=-0.1 im=0.95 zoom=1e9",
        "formula=burning-ship julia= re=-0.2282 im=-1.1151 zoom=5e8",
        "formula=tricorn julia= re=0.7718 im=1.3369 zoom=5e8",
        "formula=celtic julia= re=-1.6569 im=0.5962 zoom=5e8",
        "julia= re=-2 im=0 zoom=2e8",
        "julia=-3,2 re=2.4 im=-0.5 zoom=1e3",
    };
    for (size_t i = 0; i < COUNT_OF(places); i++)
        compare(*state, wide_scene(places[i], ""), false, false);
}

static void the_inside_is_proved(void **state)
{
    const char *views[] = {"julia= re=-0.12 im=0.75 zoom=1e6", "julia= re=-0.12 im=0.75 zoom=1e30",
                           "julia=-0.12,0.75 zoom=1e3", "julia= re=0.1 im=0.1 zoom=1e30"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        char *settings = text_format(WIDE_VIEW " %s", views[i]);
        Scene scene = test_scene(settings);
        Survey got = survey(*state, PRECISION_SINGLE, &scene, (SurveyDesc){0});
        assert_int_equal(got.status.float_bits, TWO_FLOAT_BITS);
        for (int k = 0; k < scene.width * scene.height; k++)
            assert_true(got.counts[k] == COUNT_INSIDE);
        survey_release(&got);
        scene_release(&scene);
        free(settings);
    }
}

/* Where a float's square is infinite, a two-float's is not a number. */
static void samples_far_beyond_the_bailout_escape(void **state)
{
    const char *views[] = {"julia= re=0 im=0 zoom=1e-3", "julia= re=1e6 im=0 zoom=1e-3 power=8",
                           "julia=1e9,0 zoom=1e-6 stretch=1e6 power=8"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        char *settings = text_format(WIDE_VIEW " %s", views[i]);
        Scene scene = test_scene(settings);
        Survey got = survey(*state, PRECISION_SINGLE, &scene, (SurveyDesc){0});
        Survey want = survey(*state, PRECISION_DOUBLE, &scene, (SurveyDesc){0});
        for (int k = 0; k < scene.width * scene.height; k++)
            assert_true(fabs(count_to_double(got.counts[k]) - count_to_double(want.counts[k])) <
                        CLOSE);
        survey_release(&got);
        survey_release(&want);
        scene_release(&scene);
        free(settings);
    }
}

int run_device_tests(Device *device)
{
    Device *stand_in = device->two_floats ? NULL : two_float_device_open();
    Device *tested = stand_in ? stand_in : device;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_loop_agrees_with_doubles, tested),
        cmocka_unit_test_prestate(direct_loops_with_a_small_bailout_or_shared_steps, tested),
        cmocka_unit_test_prestate(direct_loops_at_their_deepest, tested),
        cmocka_unit_test_prestate(the_inside_is_proved, tested),
        cmocka_unit_test_prestate(samples_far_beyond_the_bailout_escape, tested),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    device_close(stand_in);
    return failed;
}
