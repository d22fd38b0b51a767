#include "support/harness.h"

#include "base/memory.h"
#include "deep/point_orbit.h"
#include "deep/starts.h"
#include "scene/decimal.h"
#include "viewer/motion/planes.h"

#include <stdlib.h>
#include <string.h>

static void critical_points_are_named_exactly(void **state)
{
    (void)state;
    /* In any order. */
    static const char *const cases[][1 + MOST_STARTS] = {
        {"formula=mandelbrot", "0"},
        {"formula=lambda julia=1,1", "1/2"},
        {"formula=z^3-z+c", "sqrt(1/3)", "-sqrt(1/3)"},
        {"formula=z^3+3*c*z+1 plane=inverted", "i*sqrt(c)", "-i*sqrt(c)"},
        {"formula=z^2+c*z", "-c/2"},
        {"formula=sine", "pi/2", "-pi/2", "3*pi/2", "5*pi/2"},
        {"formula=z^3-3*(1-c)*z", "sqrt(1-c)", "-sqrt(1-c)"},
        {"formula=z^2+p1*z+c p1=0.123456789012345678,1", "-0.061728394506172839-0.5i"},
        {"formula=exponential"},
        {"formula=phoenix"},
        {"formula=spider"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene scene = test_scene(cases[i][0]);
        Starts starts = starts_find(&scene);
        int wanted = 0;
        while (wanted < MOST_STARTS && cases[i][1 + wanted])
            wanted++;
        for (int k = 0; k < starts.count; k++) {
            int match = 0;
            while (match < wanted && strcmp(starts.texts[k], cases[i][1 + match]) != 0)
                match++;
            if (match == wanted)
                fail_msg("%s offers %s", cases[i][0], starts.texts[k]);
        }
        if (starts.count != wanted)
            fail_msg("%s offers %d starts", cases[i][0], starts.count);
        starts_release(&starts);
        scene_release(&scene);
    }
}

static void an_orbit_ends_by_the_formulas_test(void **state)
{
    (void)state;
    static const struct {
        const char *settings;
        int count;
        double last;
    } cases[] = {
        {"formula=z*c start=1 re=2 bailout=100", 8, 128},
        {"formula=z/2 start=c re=1 converge=0.1", 5, 0.0625},
        {"formula=z=pixel:z=z+1,z<5 re=2", 4, 5},
        {"formula=z+zprev start=1 re=2 bailout=1e6", 20, 6765},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *settings = text_format("julia= im=0 %s", cases[i].settings);
        Scene scene = test_scene(settings);
        OrbitPoint points[20];
        assert_int_equal(point_orbit(&scene, (Offset){0, 0}, NULL, points, 20), cases[i].count);
        assert_near(points[cases[i].count - 1].re, cases[i].last, 0);
        scene_release(&scene);
        free(settings);
    }
}

static void the_julia_set_of_a_point_follows_the_plane_and_the_depth(void **state)
{
    (void)state;
    Scene plane = test_scene("julia= plane=inverted re=0 im=4");
    Scene julia = planes_julia_of(&plane, (Offset){0, 0});
    assert_string_equal(julia.julia_re, "0");
    assert_string_equal(julia.julia_im, "-0.25");
    scene_release(&plane);
    scene_release(&julia);

    plane = test_scene("julia= formula=lambda re=3.0000000000000000000004 im=1 zoom=1e20");
    julia = planes_julia_of(&plane, (Offset){0, 0});
    assert_string_equal(julia.re, "0.7500000000000000000001");
    assert_near(decimal_log2(julia.zoom), 20 * log2(10), 1e-3);
    scene_release(&plane);
    scene_release(&julia);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(critical_points_are_named_exactly),
        cmocka_unit_test(an_orbit_ends_by_the_formulas_test),
        cmocka_unit_test(the_julia_set_of_a_point_follows_the_plane_and_the_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
