/* Multiple shooting gives the very orbit and nucleus that single steps do, whoever runs the pieces.
 * The places are dives made by the finder. With FATOU_TEST_DIVES=N there are N of them. */
#include "support/harness.h"

#include "backend/cpu_kernels.h"
#include "backend/pieces.h"
#include "base/memory.h"
#include "engine/device_crew.h"
#include "formats/scene_toml.h"
#include "orbit/finder.h"
#include "orbit/reference.h"

#include <stdio.h>
#include <stdlib.h>

#define LEAST_PERIOD 1100
#define LONGEST 9000

typedef struct {
    Scene view;  /* on the way down to... */
    Scene found; /* ...this, as the finder frames it without a crew */
    uint64_t period;
} Dive;

typedef struct {
    Device *device;
    Pool *pool;
    Dive *dives;
    int dive_count;
} Fixture;

/* Passes jobs on to a crew, and counts them. */
typedef struct {
    Crew crew, *real;
    uint64_t points, jobs_for_c;
} Tally;

static double tally_cost(Crew *crew, const PieceJob *job, PieceLoad load)
{
    Crew *real = ((Tally *)crew)->real;
    return real->cost_ms(real, job, load);
}

static bool tally_run(Crew *crew, const PieceJob *job, const Monitor *monitor, Error *err)
{
    Tally *tally = (Tally *)crew;
    for (int k = 0; job->points && k < job->piece_count; k++)
        tally->points += job->pieces[k].steps;
    tally->jobs_for_c += job->slope_count > BY_PARAMETER;
    return tally->real->run(tally->real, job, monitor, err);
}

static Tally tally_open(CrewDesc desc)
{
    return (Tally){{tally_cost, tally_run, desc.eager}, .real = crew_create(&desc)};
}

/* The device, a crew left to its own judgement, and for the CPU each of its instruction sets. */
static int crews_for(const Fixture *fixture, CrewDesc crews[8])
{
    int count = 0;
    crews[count++] = (CrewDesc){.device = fixture->device, .eager = true};
    crews[count++] = (CrewDesc){.device = fixture->device, .pool = fixture->pool};
    for (const CpuKernels *set = cpu_kernel_sets; set->name; set++)
        if (set->usable() && !fixture->device->backend->free_memory)
            crews[count++] =
                (CrewDesc){.pool = fixture->pool, .instructions = set->name, .eager = true};
    return count;
}

/* Passes by one minibrot after another, which gives the orbit its near repeats. */
static Dive make_dive(int seed)
{
    static const int powers[] = {2, 3, 2, 5, 2, 4, 2, 8};
    char settings[64];
    snprintf(settings, sizeof settings, "julia= re=0 im=0 zoom=1 power=%d", powers[seed % 8]);
    Dive dive = {.view = test_scene(settings)};
    Error err = {0};
    Minibrot found;
    for (int turn = 1; dive.period < LEAST_PERIOD; turn++) {
        assert_in_range(turn, 1, 500);
        double angle = seed + 2.4 * turn;
        FindDesc desc = {{0.7 * cos(angle), 0.7 * sin(angle)}, .radius = 0.15, .depth = 0.25};
        if (finder_minibrot(&dive.view, &desc, NULL, &found, &(Error){0})) {
            if (found.bulb && dive.period == 0)
                view_zoom_about(&dive.view, desc.near, 1);
            else if (!found.bulb) {
                scene_assign(&dive.view, &found.scene);
                dive.period = found.period;
            }
            scene_release(&found.scene);
        }
    }
    view_pan(&dive.view, (Offset){0.3, 0.2});
    assert_ok(finder_minibrot(&dive.view, &(FindDesc){0}, NULL, &found, &err), err);
    dive.found = found.scene;
    dive.period = found.period;
    return dive;
}

/* The orbits of a view of the dive's minibrot, and of the Julia set there, beside its c. */
typedef struct {
    MpComplex c, start;
    Reference *each[3]; /* by OrbitKind */
} Orbits;

static Orbits orbits_create(const Dive *dive, Crew *crew)
{
    Orbits orbits;
    const Scene *scene = &dive->found;
    mp_complex_init(&orbits.c, view_precision(scene));
    mp_complex_init(&orbits.start, view_precision(scene));
    view_point(scene, (Offset){30, 20}, orbits.c.re, orbits.c.im);
    view_point(scene, (Offset){-50, 70}, orbits.start.re, orbits.start.im);
    double tolerance = -view_log2_zoom(scene) - 58;
    static const OrbitKind kinds[] = {ORBIT_OF_PARAMETER, ORBIT_OF_ZERO, ORBIT_OF_POINT};
    for (int i = 0; i < 3; i++) {
        bool of_point = kinds[i] == ORBIT_OF_POINT;
        ReferenceDesc desc = {.kind = kinds[i],
                              .map = scene_map(scene),
                              .c_re = orbits.c.re,
                              .c_im = orbits.c.im,
                              .start_re = of_point ? orbits.start.re : NULL,
                              .start_im = of_point ? orbits.start.im : NULL,
                              .escape_radius = 4,
                              .tolerance =
                                  (kinds[i] == ORBIT_OF_ZERO ? scene->power : 1) * tolerance,
                              .guide = of_point ? orbits.each[ORBIT_OF_ZERO] : NULL};
        orbits.each[kinds[i]] = reference_create(&desc);
        reference_use_crew(orbits.each[kinds[i]], crew);
    }
    return orbits;
}

static bool orbits_extend(Orbits *orbits, uint64_t length, const Monitor *monitor, Error *err)
{
    for (int kind = 2; kind >= 0; kind--)
        if (!reference_extend(orbits->each[kind], length, -INFINITY, monitor, err))
            return false;
    return true;
}

static Orbits orbits_of(const Dive *dive, Crew *crew)
{
    Orbits orbits = orbits_create(dive, crew);
    assert_true(orbits_extend(&orbits, LONGEST, NULL, &(Error){0}));
    return orbits;
}

static void orbits_destroy(Orbits *orbits)
{
    for (int kind = 0; kind < 3; kind++)
        reference_destroy(orbits->each[kind]);
    mp_complex_clear(&orbits->c);
    mp_complex_clear(&orbits->start);
}

static void assert_same_point(FloatexpComplex got, FloatexpComplex want, uint64_t step)
{
    if (got.x != want.x || got.y != want.y || got.exponent != want.exponent)
        fail_msg("point %llu is (%a, %a) 2^%d, not (%a, %a) 2^%d", (unsigned long long)step, got.x,
                 got.y, got.exponent, want.x, want.y, want.exponent);
}

/* Returns their steps, and destroys the first. */
static uint64_t assert_same_orbits(Orbits *first, const Orbits *second)
{
    uint64_t steps = 0;
    for (int kind = 0; kind < 3; kind++) {
        Orbit got = reference_orbit(first->each[kind]);
        Orbit want = reference_orbit(second->each[kind]);
        for (uint32_t step = 0; step <= want.length && step <= got.length; step++)
            assert_same_point(got.points[step], want.points[step], step);
        assert_int_equal(got.length, want.length);
        assert_int_equal(got.ended, want.ended);
        steps += want.length;
    }
    orbits_destroy(first);
    return steps;
}

static void every_crew_gives_the_points_of_single_steps(void **state)
{
    const Fixture *fixture = *state;
    CrewDesc crews[8];
    int count = crews_for(fixture, crews);
    for (const Dive *dive = fixture->dives; dive < fixture->dives + fixture->dive_count; dive++) {
        Orbits want = orbits_of(dive, NULL);
        for (int i = 0; i < count; i++) {
            Tally tally = tally_open(crews[i]);
            Orbits got = orbits_of(dive, &tally.crew);
            uint64_t steps = assert_same_orbits(&got, &want);
            if (crews[i].eager)
                assert_in_range(tally.points, steps * 3 / 4, steps);
            crew_destroy(tally.real);
        }
        orbits_destroy(&want);
    }
}

static void they_are_the_true_points_rounded(void **state)
{
    const Fixture *fixture = *state;
    const Dive *dive = &fixture->dives[0];
    Crew *crew = crew_create(&(CrewDesc){.device = fixture->device, .eager = true});
    Orbits orbits = orbits_of(dive, crew);
    Orbit orbit = reference_orbit(orbits.each[ORBIT_OF_PARAMETER]);
    assert_true(orbit.length > dive->period);
    mpfr_t z[2];
    mpfr_t part;
    mpfr_inits2(2 * view_precision(&dive->found), z[0], z[1], part, (mpfr_ptr)NULL);
    mpfr_set(z[0], orbits.c.re, MPFR_RNDN);
    mpfr_set(z[1], orbits.c.im, MPFR_RNDN);
    for (uint32_t step = 1; step < dive->period; step++) {
        FloatexpComplex point = orbit.points[step];
        for (int i = 0; i < 2; i++) {
            mpfr_mul_2si(part, z[i], -point.exponent, MPFR_RNDN);
            mpfr_sub_d(part, part, i ? point.y : point.x, MPFR_RNDN);
            assert_near(mpfr_get_d(part, MPFR_RNDN), 0, 0x1.001p-53);
        }
        mpfr_fmms(part, z[0], z[0], z[1], z[1], MPFR_RNDN);
        mpfr_fmma(z[1], z[0], z[1], z[0], z[1], MPFR_RNDN);
        mpfr_add(z[0], part, orbits.c.re, MPFR_RNDN);
        mpfr_add(z[1], z[1], orbits.c.im, MPFR_RNDN);
    }
    mpfr_clears(z[0], z[1], part, (mpfr_ptr)NULL);
    orbits_destroy(&orbits);
    crew_destroy(crew);
}

static bool stop_now_and_then(void *context, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    int *reports = context;
    int root = (int)sqrt(++*reports);
    return root * root != *reports;
}

static void an_orbit_may_be_stopped_and_taken_on_in_stages(void **state)
{
    const Fixture *fixture = *state;
    Crew *crew = crew_create(&(CrewDesc){.device = fixture->device, .eager = true});
    Orbits want = orbits_of(&fixture->dives[0], NULL);
    Orbits got = orbits_create(&fixture->dives[0], crew);
    int reports = 0;
    for (uint64_t length = LONGEST / 81; length <= LONGEST; length = 3 * length + 1)
        for (Error err = {0};
             !orbits_extend(&got, length, &(Monitor){stop_now_and_then, &reports}, &err);
             err = (Error){0})
            assert_int_equal(err.kind, ERROR_CANCELLED);
    assert_true(reports > 100);
    assert_true(orbits_extend(&got, LONGEST, NULL, &(Error){0}));
    assert_same_orbits(&got, &want);
    orbits_destroy(&want);
    crew_destroy(crew);
}

static void an_orbit_may_forget_its_later_points(void **state)
{
    const Fixture *fixture = *state;
    enum { KEPT = 1000, STAGE = 700 };
    Tally tally = tally_open((CrewDesc){.device = fixture->device, .eager = true});
    Orbits whole = orbits_of(&fixture->dives[0], NULL);
    Orbits orbits = orbits_create(&fixture->dives[0], &tally.crew);
    Orbit want = reference_orbit(whole.each[ORBIT_OF_PARAMETER]);
    Reference *reference = orbits.each[ORBIT_OF_PARAMETER];
    for (uint32_t length = KEPT + STAGE; length < want.length; length += STAGE) {
        assert_true(reference_extend(reference, length, -INFINITY, NULL, &(Error){0}));
        Orbit got = reference_orbit(reference);
        for (uint32_t back = 0; back < STAGE; back++)
            assert_same_point(got.points[got.length - back], want.points[length - back],
                              length - back);
        reference_forget(reference, KEPT);
    }
    assert_true(tally.points > KEPT);
    orbits_destroy(&orbits);
    orbits_destroy(&whole);
    crew_destroy(tally.real);
}

static void assert_finds_the_same(const Dive *dive, Crew *crew)
{
    Error err = {0};
    Minibrot found;
    assert_ok(finder_minibrot(&dive->view, &(FindDesc){.crew = crew}, NULL, &found, &err), err);
    assert_int_equal(found.period, dive->period);
    assert_int_equal(found.bulb, false);
    char *got = scene_to_toml(&found.scene);
    char *want = scene_to_toml(&dive->found);
    assert_string_equal(got, want);
    free(got);
    free(want);
    scene_release(&found.scene);
}

static void every_crew_finds_the_same_scene(void **state)
{
    const Fixture *fixture = *state;
    CrewDesc crews[8];
    int count = crews_for(fixture, crews);
    for (const Dive *dive = fixture->dives; dive < fixture->dives + fixture->dive_count; dive++)
        for (int i = 0; i < count; i++) {
            Tally tally = tally_open(crews[i]);
            assert_finds_the_same(dive, &tally.crew);
            if (crews[i].eager)
                assert_in_range(tally.jobs_for_c, 1, 12);
            crew_destroy(tally.real);
        }
}

static bool count_down(void *context, const char *stage, double fraction)
{
    (void)stage;
    assert_true(fraction >= 0 && fraction <= 1);
    return --*(int *)context != 0;
}

static void the_finder_stops_at_any_report(void **state)
{
    const Fixture *fixture = *state;
    const Scene *view = &fixture->dives[0].view;
    FindDesc desc = {.crew = crew_create(&(CrewDesc){.device = fixture->device, .eager = true})};
    Minibrot found;
    Error err = {0};
    int reports = 1;
    int left = reports;
    for (; !finder_minibrot(view, &desc, &(Monitor){count_down, &left}, &found, &err);
         err = (Error){0}) {
        assert_int_equal(err.kind, ERROR_CANCELLED);
        assert_int_equal(left, 0);
        left = reports += 1 + reports / 3;
    }
    assert_true(left > 0 && reports > 100);
    scene_release(&found.scene);
    crew_destroy(desc.crew);
}

/* A back end that is lost after some jobs. */
typedef struct {
    Backend table;
    PieceOps pieces;
    const Backend *real;
    int jobs_left;
} Failing;

static bool failing_run(Device *device, const PieceJob *job, Error *err)
{
    Failing *failing = (Failing *)device->backend;
    if (failing->jobs_left-- > 0)
        return failing->real->pieces->run(device, job, err);
    return error_set(err, ERROR_DEVICE, "the device fell off the bus");
}

static void a_failing_device_leaves_the_work_to_the_cpu(void **state)
{
    const Fixture *fixture = *state;
    const Dive *dive = &fixture->dives[0];
    Device *device = fixture->device;
    const Backend *real = device->backend;
    Orbits want = orbits_of(dive, NULL);
    for (int jobs = 0; jobs < 20; jobs += 9) {
        Failing failing = {*real, {real->pieces->width, failing_run}, real, jobs};
        failing.table.pieces = &failing.pieces;
        device->backend = &failing.table;
        Crew *crew = crew_create(&(CrewDesc){.device = device, .eager = true});
        Orbits got = orbits_of(dive, crew);
        assert_finds_the_same(dive, crew);
        crew_destroy(crew);
        device->backend = real;
        assert_int_equal(failing.jobs_left, -1);
        assert_same_orbits(&got, &want);
    }
    orbits_destroy(&want);
}

int run_device_tests(Device *device)
{
    const char *dives = getenv("FATOU_TEST_DIVES");
    Fixture fixture = {device, pool_create(3, &(Error){0}),
                       .dive_count = dives ? (int)strtol(dives, NULL, 10) : 2};
    fixture.dives = memory_zeroed((size_t)fixture.dive_count, sizeof(Dive));
    for (int i = 0; i < fixture.dive_count; i++)
        fixture.dives[i] = make_dive(i);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_crew_gives_the_points_of_single_steps, &fixture),
        cmocka_unit_test_prestate(they_are_the_true_points_rounded, &fixture),
        cmocka_unit_test_prestate(an_orbit_may_be_stopped_and_taken_on_in_stages, &fixture),
        cmocka_unit_test_prestate(an_orbit_may_forget_its_later_points, &fixture),
        cmocka_unit_test_prestate(every_crew_finds_the_same_scene, &fixture),
        cmocka_unit_test_prestate(the_finder_stops_at_any_report, &fixture),
        cmocka_unit_test_prestate(a_failing_device_leaves_the_work_to_the_cpu, &fixture),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    for (int i = 0; i < fixture.dive_count; i++) {
        scene_release(&fixture.dives[i].view);
        scene_release(&fixture.dives[i].found);
    }
    free(fixture.dives);
    pool_destroy(fixture.pool);
    return failures;
}
