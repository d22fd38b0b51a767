/* Views beside cusps and necks, where plain floats or the usual BLAs would miss the tolerance. Most
 * are one row of a screen's picture, as the harm grows with the distance from the reference. */
#include "support/oracle.h"
#include "support/survey.h"
#include "support/two_float_device.h"

#include "kernel/two_float.h"

#include <stdlib.h>

#define ROW "size=2200x1 "
#define NECK                                                                                       \
    ROW "julia= re=-0.749999399175 im=-0.002704800796 zoom=2.3e11 rotate=20 iterations=9600"

typedef struct {
    Device *device;
    Device *two_floats;   /* which may be the same */
    uint32_t head_length; /* see SampleRequest */
} Rig;

static void judge(const Rig *rig, Device *device, int float_bits, const Scene *scene,
                  const OracleSamples *samples)
{
    uint8_t *marks = oracle_marks(samples, scene);
    SurveyDesc desc = {.head_length = rig->head_length, .slice_ms = 50, .wanted = marks};
    Survey got = survey(device, PRECISION_SINGLE, scene, desc);
    Verdict verdict = oracle_judge(samples, got.counts);
    if (verdict.wrong > 0 || verdict.escaped < 4 || got.status.float_bits != float_bits)
        fail_msg("%s in %s at zoom %s: %d wrong of %d, %d escaped", device->name,
                 got.status.number_type, scene->zoom, verdict.wrong, verdict.judged,
                 verdict.escaped);
    survey_release(&got);
    free(marks);
}

/* `wide` is whether the view is beyond 24 bits. */
static void check(const Rig *rig, bool wide, const char *settings, int sample_count)
{
    Scene scene = test_scene(settings);
    OracleSamples *samples = oracle_sample(&scene, sample_count);
    judge(rig, rig->two_floats, wide ? TWO_FLOAT_BITS : 32, &scene, samples);
    if (rig->device != rig->two_floats)
        judge(rig, rig->device, wide ? 64 : 32, &scene, samples);
    free(samples);
    scene_release(&scene);
}

static void the_necks_of_the_main_set(void **state)
{
    check(*state, true, "julia= re=-0.75 im=0.0002 zoom=1.35e11 size=1920x8 iterations=2e4", 5);
    check(*state, true, ROW "julia= re=-1.25 im=0.00019999866852 zoom=1.08e12 iterations=2e4", 16);
    check(*state, true, NECK, 24);
}

static void the_cusp_of_a_deep_minibrot(void **state)
{
    check(*state, true,
          ROW "julia= re=-1.99637524677235097947173 im=1.23586417011e-12 zoom=2.19e19 rotate=283 "
              "iterations=11000",
          24);
}

/* A head shorter than this minibrot's period of 36 stands for a very high period. */
static void creeping_that_only_the_tail_shows(void **state)
{
    Rig rig = *(const Rig *)*state;
    rig.head_length = 8;
    check(&rig, true,
          ROW "julia= re=-1.9999999999999999999968650449609667250548486553925521 im=5e-48 "
              "zoom=2e51 iterations=12000",
          8);
}

/* The samples part there while their z are still within 1e-6 of each other. */
static void a_root_on_a_small_minibrot(void **state)
{
    check(*state, true,
          ROW "julia= re=-1.9999964703341682173714066 im=1.6841741211694e-12 zoom=3.862e21 "
              "rotate=295 iterations=54343",
          10);
}

/* The limit comes before the orbit of 0 has escaped. */
static void a_julia_set_beside_a_root(void **state)
{
    check(*state, true,
          ROW "julia=-0.99995238135067,0.25000001267816 re=0 im=0 zoom=4148 rotate=73 "
              "iterations=33000",
          8);
}

/* It loses under 3 bits, but takes a thousand steps over that. */
static void a_julia_set_that_creeps_slowly(void **state)
{
    check(*state, true,
          ROW "julia=-1.99999647033377325110355830650,4.9010719803950896e-13 "
              "re=8.10694951208993e-8 im=9.726180580281011929e-7 zoom=4.564e12 rotate=82 "
              "iterations=21315",
          12);
}

static void samples_that_keep_together_need_only_floats(void **state)
{
    check(*state, false, ROW "julia= re=-0.75 im=0.0002 zoom=1e21 iterations=2e4", 4);
}

/* With BLAs as fine as in other views, this pixel would be out even in doubles. */
static void blas_are_finer(void **state)
{
    enum { PIXEL = 358 };
    const Rig *rig = *state;
    Scene scene = test_scene(ROW "julia= re=-0.1978124306518132499863201889 "
                                 "im=1.1004113775328012613373050420 zoom=1.1996419158163128e20 "
                                 "rotate=75 iterations=19193");
    Survey got = survey(rig->device, PRECISION_DOUBLE, &scene, (SurveyDesc){.slice_ms = 50});
    double want = oracle_count(&scene, PIXEL + 0.5, 0.5);
    double moved = hypot(oracle_count(&scene, PIXEL + 0.5 + 1.0 / 32, 0.5) - want,
                         oracle_count(&scene, PIXEL + 0.5, 0.5 + 1.0 / 32) - want);
    assert_near(count_to_double(got.counts[PIXEL]), want, 0.02 + moved);
    survey_release(&got);
    scene_release(&scene);
}

/* A sampler guesses from its last view, which must not change a file's counts. */
static void counts_do_not_depend_on_the_view_before(void **state)
{
    const Rig *rig = *state;
    Scene scenes[] = {test_scene(NECK " size=200x1 zoom=2.3e10"),
                      test_scene("julia= re=0 im=1 zoom=1e30 size=200x1 iterations=1000")};
    Error err = {0};
    Sampler *sampler = sampler_create(rig->device, PRECISION_SINGLE, &err);
    assert_ok(sampler, err);
    for (int i = 0; i < 3; i++) {
        const Scene *scene = &scenes[i % 2];
        SurveyDesc desc = {.slice_ms = 50};
        Survey want = survey(rig->device, PRECISION_SINGLE, scene, desc);
        Survey got = survey_with(rig->device, sampler, scene, desc);
        assert_int_equal(got.status.float_bits == 32, i % 2);
        assert_memory_equal(got.counts, want.counts, (size_t)scene->width * sizeof(Count));
        survey_release(&want);
        survey_release(&got);
    }
    sampler_destroy(sampler);
    scene_release(&scenes[0]);
    scene_release(&scenes[1]);
}

int run_device_tests(Device *device)
{
    Rig rig = {device, device->two_floats ? device : two_float_device_open(), 0};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_necks_of_the_main_set, &rig),
        cmocka_unit_test_prestate(the_cusp_of_a_deep_minibrot, &rig),
        cmocka_unit_test_prestate(creeping_that_only_the_tail_shows, &rig),
        cmocka_unit_test_prestate(a_root_on_a_small_minibrot, &rig),
        cmocka_unit_test_prestate(a_julia_set_beside_a_root, &rig),
        cmocka_unit_test_prestate(a_julia_set_that_creeps_slowly, &rig),
        cmocka_unit_test_prestate(samples_that_keep_together_need_only_floats, &rig),
        cmocka_unit_test_prestate(blas_are_finer, &rig),
        cmocka_unit_test_prestate(counts_do_not_depend_on_the_view_before, &rig),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (rig.two_floats != device)
        device_close(rig.two_floats);
    return failed;
}
