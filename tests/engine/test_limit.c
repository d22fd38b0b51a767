#include "support/harness.h"

#include "base/memory.h"
#include "engine/limit.h"

#define SAMPLES 7000
#define NEVER 0 /* neither escapes nor is proved inside */

/* The true count of sample `index`, NEVER, or -1 for one that is proved inside. */
typedef double World(int index);

typedef struct {
    uint64_t limit;
    double work; /* iterations, over all rounds */
} Outcome;

static Outcome run_search(LimitSearch search, World *world)
{
    Count counts[SAMPLES];
    uint8_t marks[SAMPLES];
    memset(marks, 1, sizeof marks);
    double work = 0;
    do {
        for (int i = 0; i < SAMPLES; i++) {
            double truth = world(i);
            if (!marks[i])
                continue;
            bool escapes = truth > 0 && truth <= (double)search.round;
            counts[i] = truth < 0 ? COUNT_INSIDE : COUNT_UNDECIDED;
            if (escapes)
                counts[i] = (Count)(truth * COUNT_ONE);
            work += escapes || truth < 0 ? fabs(truth) : (double)search.round;
        }
    } while (limit_next_round(&search, counts, marks, SAMPLES));
    return (Outcome){search.verdict, work};
}

static int false_black(World *world, uint64_t limit)
{
    int count = 0;
    for (int i = 0; i < SAMPLES; i++)
        count += world(i) > (double)limit;
    return count;
}

static double heavy_tail(int index)
{
    return index % 5 ? 300.0 * SAMPLES / (index + 1) : -1;
}

/* As round the Burning Ship: a tenth never settles, and each doubling clears a little more. */
static double chaotic_shore(int index)
{
    return index % 10 == 0 ? NEVER : index % 10 == 1 ? exp2(5 + 20.0 * index / SAMPLES) : 30;
}

static void a_slow_tail_beside_a_large_undecided_area_is_not_chased(void **state)
{
    (void)state;
    assert_in_range(run_search(limit_search(5), chaotic_shore).limit, 1 << 15, 1 << 20);
}

static double very_deep(int index)
{
    return 3.1e7 + index;
}

/* As in a Julia set whose parameter lies just beyond the cusp. */
static double slow_lake(int index)
{
    return index % 3 ? 20 : 50000 + index;
}

/* Two columns of a probe 50 wide, as in the gap between two components. */
static double narrow_gap(int index)
{
    return index % 50 / 2 == 12 ? 3e7 : NEVER;
}

static double unproved(int index)
{
    (void)index;
    return NEVER;
}

static double unproved_lake(int index)
{
    return index % 3 ? 20 : NEVER;
}

static void leaves_almost_no_false_black(void **state)
{
    (void)state;
    World *const worlds[] = {heavy_tail, very_deep, slow_lake, narrow_gap};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        uint64_t limit = run_search(limit_search(50), worlds[i]).limit;
        assert_in_range(false_black(worlds[i], limit), 0, SAMPLES / 2000);
        assert_true(false_black(worlds[i], limit / 32) > SAMPLES / 1000);
    }
}

static void stays_low_where_nothing_more_escapes(void **state)
{
    (void)state;
    Outcome lake = run_search(limit_search(0), unproved_lake);
    assert_int_equal(lake.limit, LIMIT_FLOOR);
    assert_true(lake.work < 4.0 * SAMPLES * LIMIT_FLOOR);
    Outcome shallow = run_search(limit_search(3), unproved);
    assert_int_equal(shallow.limit, LIMIT_FLOOR);
    assert_true(shallow.work < 5.0 * SAMPLES * LIMIT_FLOOR);
    assert_int_equal(run_search(limit_search(1000), unproved).limit, LIMIT_FLOOR);
}

static double endless_tail(int index)
{
    return 3e6 * pow(SAMPLES / (index + 1.0), 2);
}

static void gives_up_on_an_endless_tail(void **state)
{
    (void)state;
    assert_in_range(run_search(limit_search(40), endless_tail).limit, 1 << 26, 1 << 29);
}

static void a_quick_search_agrees_from_any_start(void **state)
{
    (void)state;
    uint64_t limit = run_search(limit_search(10), heavy_tail).limit;
    for (uint64_t start = LIMIT_FLOOR; start <= 64 * limit; start *= 4)
        assert_in_range(run_search(limit_search_from(start), heavy_tail).limit, limit / 2,
                        limit * 2);
    assert_int_equal(run_search(limit_search_from(limit), unproved).limit, limit);
}

static void follows_without_flicker_or_collapse(void **state)
{
    (void)state;
    assert_int_equal(limit_follow(4096, 65536), 65536);
    assert_int_equal(limit_follow(65536, 32768), 65536);
    assert_int_equal(limit_follow(65536, 1024), 32768);
    assert_int_equal(limit_follow(0, 1024), 1024);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_tail_beside_a_large_undecided_area_is_not_chased),
        cmocka_unit_test(leaves_almost_no_false_black),
        cmocka_unit_test(stays_low_where_nothing_more_escapes),
        cmocka_unit_test(gives_up_on_an_endless_tail),
        cmocka_unit_test(a_quick_search_agrees_from_any_start),
        cmocka_unit_test(follows_without_flicker_or_collapse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
