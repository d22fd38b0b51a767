#include "support/harness.h"

#include "base/memory.h"
#include "orbit/finder.h"
#include "scene/decimal.h"

#include <stdlib.h>
#include <string.h>

static Minibrot find(const Scene *scene, FindDesc desc)
{
    Error err = {0};
    Minibrot found;
    assert_ok(finder_minibrot(scene, &desc, NULL, &found, &err), err);
    return found;
}

/* One step, written from the formulas' definitions and sharing nothing with the finder. */
static void plain_step(const Scene *scene, mpfr_t z[2], mpfr_t c[2])
{
    Map map = scene_map(scene);
    mpfr_t power[2];
    mpfr_t next;
    mpfr_inits2(mpfr_get_prec(z[0]), power[0], power[1], next, (mpfr_ptr)NULL);
    mpfr_set(power[0], z[0], MPFR_RNDN);
    mpfr_set(power[1], z[1], MPFR_RNDN);
    for (int i = 1; i < map.power; i++) {
        mpfr_fmms(next, power[0], z[0], power[1], z[1], MPFR_RNDN);
        mpfr_fmma(power[1], power[0], z[1], power[1], z[0], MPFR_RNDN);
        mpfr_set(power[0], next, MPFR_RNDN);
    }
    for (int i = 0; i < 2; i++) {
        Fold fold = i ? map.im : map.re;
        if (fold == FOLD_ABS)
            mpfr_abs(power[i], power[i], MPFR_RNDN);
        if (fold == FOLD_NEGATE)
            mpfr_neg(power[i], power[i], MPFR_RNDN);
        mpfr_add(z[i], power[i], c[i], MPFR_RNDN);
    }
    mpfr_clears(power[0], power[1], next, (mpfr_ptr)NULL);
}

/* log2 of how far z moves between two steps, for the parameter at a screen offset. */
static double log2_travel(const Scene *scene, Offset at, uint64_t from, uint64_t to)
{
    mpfr_t z[2];
    mpfr_t c[2];
    mpfr_t start[2];
    mpfr_inits2(view_precision(scene) + 192, z[0], z[1], c[0], c[1], start[0], start[1],
                (mpfr_ptr)NULL);
    view_point(scene, at, c[0], c[1]);
    mpfr_set_zero(z[0], 1);
    mpfr_set_zero(z[1], 1);
    for (uint64_t i = 0; i < to; i++) {
        for (int part = 0; part < 2 && i == from; part++)
            mpfr_set(start[part], z[part], MPFR_RNDN);
        plain_step(scene, z, c);
    }
    mpfr_sub(z[0], z[0], start[0], MPFR_RNDN);
    mpfr_sub(z[1], z[1], start[1], MPFR_RNDN);
    mpfr_hypot(z[0], z[0], z[1], MPFR_RNDN);
    mpfr_log2(z[0], z[0], MPFR_RNDN);
    double result = mpfr_get_d(z[0], MPFR_RNDN);
    mpfr_clears(z[0], z[1], c[0], c[1], start[0], start[1], (mpfr_ptr)NULL);
    return result;
}

static void check_framing(const Minibrot *found)
{
    const Scene *scene = &found->scene;
    uint64_t period = found->period;
    double beside = log2_travel(scene, (Offset){0, 1e-3}, 0, period);
    /* The centre closes its orbit 15 digits better than the picture's edge would. */
    assert_true(log2_travel(scene, (Offset){0, 0}, 0, period) < beside - 12 * log2(10));
    /* Unskewed, every direction is alike. */
    assert_near(log2_travel(scene, (Offset){1e-3, 0}, 0, period), beside, 0.02);
    assert_near(log2_travel(scene, (Offset){6e-4, 8e-4}, 0, period), beside, 0.02);
    /* In the whole set, z moves by c and then by c^power. That gives the c of this offset, and so
     * the height of the picture in the minibrot's own units. */
    double second = log2_travel(scene, (Offset){0, 1e-3}, period, 2 * period);
    double half_height = 1e3 * exp2((second - beside) / (scene->power - 1));
    assert_near(half_height / exp2(1.0 / (scene->power - 1)), 1.15, 0.15);
}

static void finds_known_nuclei(void **state)
{
    (void)state;
    static const struct {
        const char *view;
        uint64_t period;
        double re, im;
    } cases[] = {
        {"julia= re=-0.75 zoom=1.5", 1, 0, 0},
        {"julia= re=-1.77 im=0.01 zoom=30", 3, -1.7548776662466927, 0},
        {"julia= re=-0.16 im=1.04 zoom=80 rotate=40 mirror=true", 4, -0.1565201668337551,
         1.0322471089228318},
        {"julia= re=-1.941 zoom=900", 4, -1.9407998065294848, 0},
        {"julia= re=-1.77 zoom=30 formula=burning-ship", 3, -1.7548776662466927, 0},
        {"julia= re=-1.77 zoom=30 formula=celtic", 3, -1.7548776662466927, 0},
        /* The real nucleus, turned by a third of a circle. */
        {"julia= re=0.88 im=1.52 zoom=40 formula=tricorn", 3, 0.8774388331233464,
         1.5197686395035854},
        {"julia= re=0.02 im=0.98 zoom=40 power=3", 2, 0, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = test_scene(cases[i].view);
        Minibrot found = find(&scene, (FindDesc){0});
        assert_int_equal(found.period, cases[i].period);
        assert_near(strtod(found.scene.re, NULL), cases[i].re, 1e-14);
        assert_near(strtod(found.scene.im, NULL), cases[i].im, 1e-14);
        scene_release(&found.scene);
        scene_release(&scene);
    }
}

/* Bisects between an inside and an outside point, which gives a deep view of the boundary. */
static void approach_boundary(Scene *scene, int doublings)
{
    Offset side = {0.6, 0.8};
    for (int i = 0; i < doublings; i++) {
        bool inside = log2_travel(scene, (Offset){0, 0}, 0, 60) < 2;
        view_zoom_about(scene, inside ? side : (Offset){-side.x, -side.y}, 1);
    }
}

static void frames_minibrots_of_every_formula(void **state)
{
    (void)state;
    static const char *const views[] = {
        "julia= re=-0.745 im=0.113 zoom=1e4",
        "julia= re=-1.58 im=-0.02 zoom=1e3 formula=burning-ship mirror=true",
        "julia= re=-1.2 im=0.11 zoom=1e2 formula=tricorn",
        "julia= re=-1.55 im=0.1 zoom=1e2 formula=celtic",
    };
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Scene scene = test_scene(views[i]);
        Minibrot found = find(&scene, (FindDesc){0});
        check_framing(&found);
        scene_release(&found.scene);
        scene_release(&scene);
    }
    for (int power = 3; power <= 8; power++) {
        Scene scene = test_scene("julia= re=0.6 im=0.8 zoom=2");
        scene.power = power;
        approach_boundary(&scene, 10);
        Minibrot found = find(&scene, (FindDesc){0});
        check_framing(&found);
        scene_release(&found.scene);
        scene_release(&scene);
    }
}

/* The nuclei of period n beside -2 lie 4^-n from it, and have a size of 16^-n. */
static void goes_beyond_the_range_of_a_double(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=-2 zoom=1e400 iterations=5000");
    Minibrot found = find(&scene, (FindDesc){0});
    check_framing(&found);
    assert_near((double)found.period, 400 * log2(10) / 2, 2);
    assert_near(view_log2_zoom(&found.scene), 4 * (double)found.period, 8);
    assert_true(strlen(found.scene.re) >= (size_t)(view_log2_zoom(&found.scene) * log10(2)) + 15);
    assert_true(found.scene.iterations >= 100 * found.period);

    double top = view_log2_zoom(&scene);
    double bottom = view_log2_zoom(&found.scene);
    for (int quarters = 2; quarters <= 3; quarters++) {
        Minibrot part = find(&scene, (FindDesc){.depth = quarters / 4.0});
        assert_near(view_log2_zoom(&part.scene), top + (bottom - top) * quarters / 4, 1e-6);
        assert_string_equal(part.scene.re, found.scene.re);
        scene_release(&part.scene);
    }
    scene_release(&found.scene);
    scene_release(&scene);
}

static void looks_only_near_the_offset(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=-1.8 zoom=10");
    Minibrot left = find(&scene, (FindDesc){.near = {-0.7, 0}, .radius = 0.05});
    Minibrot right = find(&scene, (FindDesc){.near = {0.2, 0}, .radius = 0.05});
    assert_int_equal(left.period, 4);
    assert_int_equal(right.period, 3);
    scene_release(&left.scene);
    scene_release(&right.scene);
    scene_release(&scene);
}

static void fails_where_there_is_none(void **state)
{
    (void)state;
    static const char *const views[] = {"julia= re=3 im=3 zoom=10", "julia= re=0.1 zoom=1e6",
                                        "julia=-1,0"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Scene scene = test_scene(views[i]);
        Error err = {0};
        Minibrot found;
        assert_false(finder_minibrot(&scene, &(FindDesc){0}, NULL, &found, &err));
        assert_int_equal(err.kind, ERROR_FAILED);
        scene_release(&scene);
    }
}

static bool count_down(void *context, const char *stage, double fraction)
{
    assert_non_null(stage);
    assert_true(fraction >= 0 && fraction <= 1);
    return --*(int *)context > 0;
}

static double stretch_beside_the_axis(const char *view)
{
    Error err = {0};
    Scene scene = test_scene(view);
    assert_ok(finder_unskew(&scene, NULL, &err), err);
    double stretch = scene.stretch;
    scene_release(&scene);
    return stretch;
}

/* The ship's real axis is a fold, and skew depends on the side of it at any distance. */
static void skew_keeps_to_its_side_of_the_axis(void **state)
{
    (void)state;
    double near = stretch_beside_the_axis("julia= formula=burning-ship zoom=1e3 re=-1.7 im=-1e-15");
    double tiny = stretch_beside_the_axis("julia= formula=burning-ship zoom=1e3 re=-1.7 im=-1e-90");
    assert_true(near > 1.1);
    assert_near(tiny, near, 1e-6);
}

static void stops_at_any_report(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=-2 zoom=1e200");
    for (int reports = 1; reports <= 30; reports += 3) {
        int left = reports;
        Error err = {0};
        Minibrot found;
        Monitor monitor = {count_down, &left};
        assert_false(finder_minibrot(&scene, &(FindDesc){0}, &monitor, &found, &err));
        assert_int_equal(err.kind, ERROR_CANCELLED);
        assert_int_equal(left, 0);
    }
    scene_release(&scene);
}

static void unskews_as_the_finder_does(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=-1.58 im=-0.02 zoom=1e3 formula=burning-ship");
    Minibrot found = find(&scene, (FindDesc){0});
    assert_true(found.scene.stretch > 1.1);
    scene_assign(&scene, &found.scene);
    scene.stretch = 1;
    Error err = {0};
    assert_ok(finder_unskew(&scene, NULL, &err), err);
    assert_near(scene.stretch / found.scene.stretch, 1, 0.05);
    assert_near(scene.stretch_angle, found.scene.stretch_angle, 2);

    scene.formula = 0;
    assert_ok(finder_unskew(&scene, NULL, &err), err);
    assert_near(scene.stretch, 1, 0);
    scene_release(&found.scene);
    scene_release(&scene);
}

static void follows_an_orbit(void **state)
{
    (void)state;
    OrbitPoint points[400];
    Scene scene = test_scene("julia=1,0 zoom=1 bailout=10");
    assert_int_equal(finder_orbit(&scene, (Offset){0, 1}, NULL, points, 400), 4);
    const double expected[] = {0, -3, 10, 101};
    for (int i = 0; i < 4; i++) {
        assert_near(points[i].re, expected[i], 0);
        assert_near(points[i].offset.x, expected[i] / 2, 1e-12);
    }
    scene_release(&scene);

    /* Beyond the tip, the orbit's distance from 2 grows fourfold at each step. */
    scene = test_scene("julia= re=-2 zoom=1e100");
    assert_near(finder_orbit(&scene, (Offset){-1, 0}, NULL, points, 400), 100 * log2(10) / 2, 5);
    assert_near(points[0].offset.x, -1, 1e-9);
    assert_int_equal(finder_orbit(&scene, (Offset){1, 0}, NULL, points, 400), 400);
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_known_nuclei),
        cmocka_unit_test(frames_minibrots_of_every_formula),
        cmocka_unit_test(goes_beyond_the_range_of_a_double),
        cmocka_unit_test(looks_only_near_the_offset),
        cmocka_unit_test(fails_where_there_is_none),
        cmocka_unit_test(skew_keeps_to_its_side_of_the_axis),
        cmocka_unit_test(stops_at_any_report),
        cmocka_unit_test(unskews_as_the_finder_does),
        cmocka_unit_test(follows_an_orbit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
