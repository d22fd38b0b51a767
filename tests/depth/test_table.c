/* A table is made in chunks and shares, on several threads, and shows no seam. */
#include "support/harness.h"
#include "support/host_table.h"

#include "orbit/bla_tree.h"
#include "orbit/safe_range.h"

#include <stdlib.h>

#define CHUNK_RECORDS (CHUNK_PIECES * SHARE_POINTS)
/* More than two chunks of points. */
#define LENGTH 150001
/* An orbit with dips. */
#define CHAOTIC "julia= re=-1.9 im=0 zoom=1e20"

static const TableSpec FULLEST = {.float_bits = 64, .log2_epsilon = -20, .detail.wanted = true};

static HostTable make_table(const char *place, TableSpec spec, uint32_t length, int threads,
                            bool uploaded)
{
    Scene scene = test_scene(place);
    ReferenceSet *set = reference_set_create(&scene, (Offset){0, 0}, 0);
    ReferenceGoal goal = {
        .radius = -INFINITY, .length = length, .tail = scene_tail_spec(&scene, 0), .table = spec};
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
    if (length >= CHUNK_RECORDS)
        assert_in_range(uploaded.largest_upload, 1, (size_t)CHUNK_RECORDS * sizeof(PlainPoint64));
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
    assert_true(two_orbits.blas - two_orbits.radii > (size_t)CHUNK_RECORDS * sizeof(BlaRadius));
}

/* Takes the steps one at a time, backwards, for z^2 + c on the real axis. */
static SafeRange safe_range_at(const PlainPoint64 *points)
{
    double least = 0;
    double most = 1;
    for (int k = SAFE_STEPS - 1; k >= 0; k--) {
        double size = fabs(points[k].x);
        least = fmax(least, fmin(points[k].floatexp_below, 1)) / (2 * size);
        most = fmin(most / fmax((2 + SAFE_SHARE) * size, 1), SAFE_SHARE * size);
    }
    return (SafeRange){(float)least, (float)(most * M_SQRT1_2)};
}

static void safe_ranges_are_those_of_one_unbroken_pass(void **state)
{
    (void)state;
    HostTable table = make_table(CHAOTIC, FULLEST, LENGTH, 3, true);
    BlaLayout at = table.result.table.layout;
    const PlainPoint64 *points = (const PlainPoint64 *)(table.memory + at.points);
    const SafeRange *ranges = (const SafeRange *)(table.memory + at.safe_ranges);
    int usable = 0;
    for (uint32_t step = 0; step <= LENGTH; step++) {
        SafeRange got = ranges[step];
        SafeRange want =
            step > 0 && step + SAFE_STEPS <= LENGTH ? safe_range_at(&points[step]) : (SafeRange){0};
        if (got.most == 0) {
            assert_true(want.least >= 0.999F * want.most);
            continue;
        }
        assert_near(got.least / want.least, 1, 1e-5);
        assert_near(got.most / want.most, 1, 1e-5);
        usable++;
    }
    assert_true(usable > LENGTH / 4);
    free(table.memory);
}

/* Each BLA is compared with the steps that it stands for. */
static void blas_are_the_products_of_their_steps(void **state)
{
    (void)state;
    enum { STEPS = 5 * SHARE_POINTS + 77 };
    HostTable table = make_table(CHAOTIC, FULLEST, STEPS, 3, false);
    BlaLayout at = table.result.table.layout;
    const FloatexpPoint64 *points = (const FloatexpPoint64 *)(table.memory + at.floatexp_points);
    const uint32_t *first_blas = (const uint32_t *)(table.memory + at.first_blas);
    const Bla *blas = (const Bla *)(table.memory + at.blas);
    const BlaRadius *radii = (const BlaRadius *)(table.memory + at.radii);
    const BlaColumn64 *columns = (const BlaColumn64 *)(table.memory + at.first_columns);
    uint32_t next = 1;
    uint32_t longest = 0;
    for (uint32_t start = 0; start < STEPS; start++) {
        double log2_a = 0;
        double radius = INFINITY;
        uint32_t length = 1;
        for (int k = 0; k < points[start].bla_count; k++, next++) {
            assert_int_equal(first_blas[start] + (uint32_t)k, next);
            assert_in_range(blas[next].length, length + 1, STEPS - start);
            for (; length < blas[next].length; length++) {
                FloatexpPoint64 z = points[start + length];
                double log2_slope = log2(fabs(z.x)) + z.exponent + 1;
                radius = fmin(radius, FULLEST.log2_epsilon + log2_slope - log2_a);
                log2_a += log2_slope;
            }
            assert_near(log2(fabs(columns[next].a_x)) + blas[next].a_exponent, log2_a, 1e-6);
            assert_near(radii[next].q, radius - 0.5, 1);
            longest = length > longest ? length : longest;
        }
    }
    assert_true(longest > 2 * SHARE_POINTS);
    free(table.memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(uploaded_chunks_add_up_to_the_same_table),
        cmocka_unit_test(safe_ranges_are_those_of_one_unbroken_pass),
        cmocka_unit_test(blas_are_the_products_of_their_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
