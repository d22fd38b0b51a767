/* Where a reference orbit ends, and that it goes on from there. */
#include "support/harness.h"
#include "support/host_table.h"

#include "backend/backends.h"
#include "base/future.h"
#include "engine/table_work.h"
#include "orbit/stall.h"

#include <stdlib.h>

static const TableSpec TABLE = {.float_bits = 32, .log2_epsilon = -20};
static const TailSpec TAIL = {{.power = 2}, HEAD_LENGTH, -20};

/* Within 1e-30 of the nucleus of period 3 on the real axis. */
#define NEAR_NUCLEUS "julia= re=-1.754877666246692760049508896358 im=0 "

static HostTable reach(ReferenceSet *set, double radius, uint32_t length)
{
    ReferenceGoal goal = {.radius = radius, .length = length, .tail = TAIL, .table = TABLE};
    return host_table(set, goal, 1, false);
}

static void it_ends_at_the_period_while_the_nucleus_is_in_view(void **state)
{
    (void)state;
    Scene scene = test_scene(NEAR_NUCLEUS "zoom=1e20");
    ReferenceSet *set = reference_set_create(&scene, (Offset){0, 0}, 64);
    HostTable table = reach(set, scene_radius(&scene), 100000);
    assert_true(table.result.extent.ended);
    assert_int_equal(table.result.extent.length, 3);
    assert_near(table.result.extent.radius, log2(1e-30), 2);
    free(table.memory);
    reference_set_destroy(set);
    scene_release(&scene);
}

static void extending_it_gives_what_starting_again_would(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=0 im=1 zoom=1e500");
    ReferenceSet *extended = reference_set_create(&scene, (Offset){0, 0}, 0);
    ReferenceSet *fresh = reference_set_create(&scene, (Offset){0, 0}, 0);
    HostTable first = reach(extended, scene_radius(&scene), 100);
    assert_false(first.result.extent.ended);
    HostTable got = reach(extended, scene_radius(&scene), 1000);
    HostTable want = reach(fresh, scene_radius(&scene), 1000);
    assert_int_equal(got.result.extent.length, 1000);
    assert_same_table(&got, &want);
    free(first.memory);
    free(got.memory);
    free(want.memory);
    reference_set_destroy(extended);
    reference_set_destroy(fresh);
    scene_release(&scene);
}

static Reference *on_real_axis(double c, double radius, bool forgetful)
{
    MPFR_DECL_INIT(re, 64);
    MPFR_DECL_INIT(im, 64);
    mpfr_set_d(re, c, MPFR_RNDN);
    mpfr_set_zero(im, 1);
    return reference_create(&(ReferenceDesc){.map = {.power = 2},
                                             .c_re = re,
                                             .c_im = im,
                                             .escape_radius = 4,
                                             .tolerance = radius - 64,
                                             .forgetful = forgetful});
}

static Reference *make_scout(const void *c, double radius)
{
    return on_real_axis(*(const double *)c, radius, true);
}

static uint32_t length_kept(double c)
{
    StallDesc desc = {.growth = {.reference = on_real_axis(c, -2000, false), .reach = -2000},
                      .radius = -2000,
                      .most = 1 << 20,
                      .free_steps = 1024,
                      .make_scout = make_scout,
                      .context = &c};
    Error err = {0};
    assert_ok(stall_extend(&(Stall){0}, &desc, 1 << 20, NULL, &err), err);
    uint32_t length = reference_orbit(desc.growth.reference).length;
    reference_destroy(desc.growth.reference);
    return length;
}

static void a_stalled_orbit_is_kept_only_if_the_stall_ends(void **state)
{
    (void)state;
    assert_int_equal(length_kept(0.25), 1024);
    assert_int_equal(length_kept(-1.75), 1024);
    assert_int_equal(length_kept(0.25 + 1e-10), 1024);
    assert_near(length_kept(0.25 + 25e-8), M_PI / 5e-4, 5);
    /* Chaos, which parts neighbours steadily. */
    assert_in_range(length_kept(-1.9), 2000, 4000);
}

/* The whole orbit would take many minutes. */
static void the_work_can_be_stopped_in_the_middle(void **state)
{
    (void)state;
    Scene scene = test_scene("julia= re=-1.9 im=0 zoom=1e100000");
    ReferenceSet *set = reference_set_create(&scene, (Offset){0, 0}, 0);
    Error err = {0};
    Device *device = device_open(&(DeviceDesc){.backend = "cpu", .threads = 1}, NULL, &err);
    assert_ok(device, err);
    Pool *pool = pool_create(1, &err);
    TableWork work = {.set = set,
                      .goal = {.radius = scene_radius(&scene),
                               .length = 1000000,
                               .tail = TAIL,
                               .table = TABLE,
                               .pool = pool},
                      .uploader = device};
    Future future = {0};
    future_start(&future, table_work_run, &work);
    while (future.fraction == 0)
        assert_false(future_ready(&future, 1));
    future_cancel(&future);
    assert_false(future_finish(&future, &err));
    assert_int_equal(err.kind, ERROR_CANCELLED);
    pool_destroy(pool);
    device_close(device);
    reference_set_destroy(set);
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ends_at_the_period_while_the_nucleus_is_in_view),
        cmocka_unit_test(extending_it_gives_what_starting_again_would),
        cmocka_unit_test(a_stalled_orbit_is_kept_only_if_the_stall_ends),
        cmocka_unit_test(the_work_can_be_stopped_in_the_middle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
