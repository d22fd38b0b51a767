/* A table is made in chunks and shares, on several threads, and shows no seam. */
#include "support/harness.h"
#include "support/host_table.h"

#include "orbit/safe_range.h"

#include <stdlib.h>

/* More than a chunk of points, and than a batch of leaves. */
#define LENGTH 150001
/* An orbit with dips. */
#define CHAOTIC "julia= re=-1.9 im=0 zoom=1e20"

static const TableSpec FULLEST = {.float_bits = 64, .log2_epsilon = -20, .detail.wanted = true};

static HostTable make_table(const char *place, TableSpec spec, uint32_t length, int threads,
                            bool uploaded)
{
    Scene scene = test_scene(place);
    ReferenceSet *set = reference_set_create(&scene, (Offset){0, 0}, 0);
    ReferenceGoal goal = {.radius = -INFINITY, .length = length, .table = spec};
    HostTable table = host_table(set, goal, threads, uploaded);
    assert_int_equal(table.result.extent.length, length);
    reference_set_destroy(set);
    scene_release(&scene);
    return table;
}

static void threads_change_nothing(void **state)
{
    (void)state;
    HostTable alone = make_table(CHAOTIC, FULLEST, LENGTH, 1, false);
    HostTable shared = make_table(CHAOTIC, FULLEST, LENGTH, 3, false);
    assert_same_table(&alone, &shared);
    free(alone.memory);
    free(shared.memory);
}

static BlaLayout check_upload(const char *place, TableSpec spec, uint32_t length)
{
    HostTable in_place = make_table(place, spec, length, 1, false);
    HostTable uploaded = make_table(place, spec, length, 2, true);
    assert_same_table(&in_place, &uploaded);
    assert_in_range(uploaded.largest_upload, 1, CHUNK_RECORDS * sizeof(PlainPoint64));
    free(in_place.memory);
    free(uploaded.memory);
    return uploaded.result.table.layout;
}

static void uploaded_chunks_add_up_to_the_same_table(void **state)
{
    (void)state;
    const TableSpec single = {.float_bits = 32, .log2_epsilon = -20};
    check_upload(CHAOTIC, FULLEST, LENGTH);
    check_upload(CHAOTIC, single, CHUNK_RECORDS - 1);
    check_upload(CHAOTIC, single, CHUNK_RECORDS);
    check_upload(CHAOTIC " formula=burning-ship", single, LENGTH);
    BlaLayout two_orbits = check_upload("julia=-1.9,0 re=0.3 im=0 zoom=1e20", single, 2 * LENGTH);
    assert_true(two_orbits.blas - two_orbits.radii > CHUNK_RECORDS * sizeof(BlaRadius));
}

static void safe_ranges_are_those_of_one_unbroken_pass(void **state)
{
    (void)state;
    HostTable table = make_table(CHAOTIC, FULLEST, LENGTH, 3, true);
    BlaLayout at = table.result.table.layout;
    const PlainPoint64 *points = (const PlainPoint64 *)(table.memory + at.points);
    const SafeRange *safe_ranges = (const SafeRange *)(table.memory + at.safe_ranges);
    SafeWindow window = safe_window(2, 6);
    int usable = 0;
    for (uint32_t step = 0; step <= LENGTH; step++) {
        safe_window_admit(&window, fabs(points[step].x), points[step].floatexp_below,
                          step == LENGTH);
        if (step < SAFE_STEPS)
            continue;
        SafeRange want = safe_window_range(&window);
        assert_memory_equal(&safe_ranges[step + 1 - SAFE_STEPS], &want, sizeof want);
        usable += want.most > 0;
    }
    assert_true(usable > LENGTH / 4);
    free(table.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(uploaded_chunks_add_up_to_the_same_table),
        cmocka_unit_test(safe_ranges_are_those_of_one_unbroken_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
