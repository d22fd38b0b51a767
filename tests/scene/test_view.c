#include "support/harness.h"

#include "base/memory.h"
#include "scene/view.h"

#include <complex.h>

static const char *const views[] = {
    "re=-0.75 im=0.1 zoom=3",
    "re=0.25 im=0 zoom=1e30 rotate=33 mirror=true",
    "re=-1.5 im=1e-400 zoom=4e533 stretch=40 stretch-angle=-20 rotate=200",
    "re=0 im=1 zoom=1e99990",
};

static void assert_offset(Offset got, Offset want)
{
    assert_near(got.x, want.x, 1e-9);
    assert_near(got.y, want.y, 1e-9);
}

/* Where `to` shows the point that `from` shows at `offset`, by way of the point itself. */
static Offset carried(const Scene *from, Offset offset, const Scene *to)
{
    mpfr_t re;
    mpfr_t im;
    mpfr_inits2(view_precision(from) + 32, re, im, (mpfr_ptr)NULL);
    view_point(from, offset, re, im);
    Offset result = view_offset(to, re, im);
    mpfr_clears(re, im, (mpfr_ptr)NULL);
    return result;
}

static void a_point_is_mirrored_then_rotated_then_stretched(void **state)
{
    (void)state;
    Scene scene = test_scene("re=1 im=2 zoom=4 mirror=true rotate=30 stretch=3 stretch-angle=70");
    double complex direction = cexp(I * 70 * M_PI / 180);
    double complex p = conj(0.3 + 0.8 * I) * cexp(I * 30 * M_PI / 180) / direction;
    double complex want = 1 + 2 * I + 0.5 * direction * (creal(p) * 3 + cimag(p) / 3 * I);
    MPFR_DECL_INIT(re, 64);
    MPFR_DECL_INIT(im, 64);
    view_point(&scene, (Offset){0.3, 0.8}, re, im);
    assert_near(mpfr_get_d(re, MPFR_RNDN), creal(want), 1e-14);
    assert_near(mpfr_get_d(im, MPFR_RNDN), cimag(want), 1e-14);
    scene_release(&scene);
}

static void a_matrix_comes_back_from_its_settings(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Scene scene = test_scene(views[i]);
        Scene other = test_scene("rotate=5 stretch=7 stretch-angle=9");
        Matrix m = view_matrix(&scene);
        view_set_matrix(&other, (Matrix){5 * m.xx, 5 * m.xy, 5 * m.yx, 5 * m.yy});
        assert_int_equal(other.mirror, scene.mirror);
        assert_near(remainder(other.rotate - scene.rotate, 360), 0, 1e-9);
        assert_near(other.stretch, scene.stretch, 1e-9);
        assert_near(other.stretch_angle, scene.stretch_angle, 1e-9);
        scene_release(&other);
        scene_release(&scene);
    }
}

static void moves_are_exact_at_any_depth(void **state)
{
    (void)state;
    const Offset cursor = {0.7, -0.4};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Scene before = test_scene(views[i]);
        Scene after = scene_copy(&before);
        for (int step = 0; step < 10; step++)
            view_zoom_about(&after, cursor, 0.33);
        assert_near(view_log2_zoom(&after) - view_log2_zoom(&before), 3.3, 1e-9);
        assert_offset(carried(&before, cursor, &after), cursor);

        view_pan(&after, cursor);
        assert_offset(carried(&before, cursor, &after), (Offset){0, 0});

        after.rotate += 25;
        Affine map = view_between(&before, &after);
        Offset mapped = {map.linear.xx * 0.2 + map.linear.xy * 0.5 + map.shift.x,
                         map.linear.yx * 0.2 + map.linear.yy * 0.5 + map.shift.y};
        assert_offset(mapped, carried(&before, (Offset){0.2, 0.5}, &after));
        scene_release(&after);
        scene_release(&before);
    }
}

static void digits_go_only_when_their_coordinate_moves(void **state)
{
    (void)state;
    const char *digits = "0.12345678901234567890123456789000";
    Scene scene = test_scene("re=0.12345678901234567890123456789000 "
                             "im=0.12345678901234567890123456789000 zoom=50.0");
    view_pan(&scene, (Offset){0, 0});
    view_zoom_about(&scene, (Offset){1, 1}, 0);
    assert_string_equal(scene.zoom, "50.0");
    view_zoom_about(&scene, (Offset){0, 0}, 2);
    assert_string_equal(scene.zoom, "200");
    assert_string_equal(scene.re, digits);
    view_pan(&scene, (Offset){1, 0});
    assert_string_equal(scene.re, "0.133456789012346");
    assert_string_equal(scene.im, digits);
    scene_release(&scene);
}

static void moves_stop_at_the_limits(void **state)
{
    (void)state;
    Scene scene = test_scene("");
    view_zoom_about(&scene, (Offset){0, 0}, 1e9);
    assert_string_equal(scene.zoom, "1e100000");
    view_set_log2_zoom(&scene, -1e9);
    assert_string_equal(scene.zoom, "1e-6");
    view_pan(&scene, (Offset){-1e6, 0});
    assert_string_equal(scene.re, "-1e9");
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_is_mirrored_then_rotated_then_stretched),
        cmocka_unit_test(a_matrix_comes_back_from_its_settings),
        cmocka_unit_test(moves_are_exact_at_any_depth),
        cmocka_unit_test(digits_go_only_when_their_coordinate_moves),
        cmocka_unit_test(moves_stop_at_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
