#include "engine/limit.h"

#include "base/memory.h"
#include "scene/scene.h"

#include <stdlib.h>

#define SCOUT_COUNT 64
#define GOLDEN_STEP 0x9E3779B9U
#define SCOUT_STRIDE 16 /* the factor between one scouting round and the next */
#define LOG2_REACH 18
#define LOG2_BLIND_REACH 26
#define LEAST_PATIENCE (1 << 26)
#define PATIENCE_IN_MEDIANS 32
#define LEAST_COSTLY_PATIENCE (1 << 15)
#define COSTLY_PATIENCE_IN_MEDIANS 1024

typedef struct {
    size_t escaped, undecided;
    uint64_t *sorted; /* the whole counts of those that escaped, highest first */
} Census;

static int descending(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first < second) - (first > second);
}

/* Of the marked samples, or of all. Those that escaped after `limit` count as undecided. */
static Census take_census(const Count *counts, const uint8_t *marks, size_t count, uint64_t limit)
{
    Census census = {.sorted = memory_zeroed(count, sizeof *census.sorted)};
    for (size_t i = 0; i < count; i++) {
        if ((marks && !marks[i]) || counts[i] == COUNT_INSIDE)
            continue;
        if (counts[i] > (Count)limit * COUNT_ONE)
            census.undecided++;
        else
            census.sorted[census.escaped++] = counts[i] > 0 ? (uint64_t)(counts[i] / COUNT_ONE) : 0;
    }
    qsort(census.sorted, census.escaped, sizeof *census.sorted, descending);
    return census;
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Limits are powers of two, so that a few samples more or less seldom change one. */
static uint64_t round_up(uint64_t iterations)
{
    uint64_t limit = LIMIT_FLOOR;
    while (limit < iterations)
        limit *= 2;
    return smaller(limit, SCENE_MAX_ITERATIONS);
}

/* Near the boundary, the share of points that outlast n iterations falls about as 1 / n. So four
 * times the count that 1 sample in 1000 outlasts leaves about 1 in 4000 falsely black. A large area
 * that is still undecided makes a higher limit costly, and then 1% of that area may outlast it.
 * With no such area a higher limit costs next to nothing, and serves detail that the probe missed.
 */
static uint64_t limit_needed(const Census *census, size_t count)
{
    size_t late = census->undecided / 100 > count / 1000 ? census->undecided / 100 : count / 1000;
    uint64_t margin = census->undecided > count / 1000 ? 4 : 8;
    uint64_t needed = margin * census->sorted[smaller(late, census->escaped / 2)];
    /* Beside a parabolic point the tail has no end worth waiting for. Nor has it round the chaotic
     * seas of a folded formula, where a large area pays for every rise. */
    uint64_t median = census->sorted[census->escaped / 2];
    needed = smaller(needed, larger(PATIENCE_IN_MEDIANS * median, LEAST_PATIENCE));
    if (census->undecided > count / 20)
        needed =
            smaller(needed, larger(COSTLY_PATIENCE_IN_MEDIANS * median, LEAST_COSTLY_PATIENCE));
    return round_up(needed);
}

/* Marks about `most` of the undecided samples, and returns how many. Steps of the golden ratio
 * spread them over both rows and columns, where an even stride could fall in one column. */
static size_t mark_undecided(const Count *counts, uint8_t *marks, size_t count, size_t most)
{
    size_t undecided = 0;
    for (size_t i = 0; i < count; i++)
        undecided += counts[i] == COUNT_UNDECIDED;
    size_t marked = 0;
    uint32_t phase = 0;
    for (size_t i = 0; i < count; i++) {
        bool candidate = counts[i] == COUNT_UNDECIDED;
        marks[i] = candidate && ((uint64_t)phase * undecided >> 32) < most;
        marked += marks[i];
        phase += candidate ? GOLDEN_STEP : 0;
    }
    return marked;
}

LimitSearch limit_search(double log2_zoom)
{
    /* Counts are highest beside a parabolic point, where they go as the inverse of the distance. A
     * view in which nothing has escaped well after that is inside. */
    double log2_blind_reach = fmin(fmax(log2_zoom + 6, LOG2_REACH), LOG2_BLIND_REACH);
    return (LimitSearch){.round = LIMIT_FLOOR,
                         .reach = (uint64_t)1 << LOG2_REACH,
                         .blind_reach = (uint64_t)1 << (int)log2_blind_reach,
                         .fallback = LIMIT_FLOOR};
}

LimitSearch limit_search_from(uint64_t previous)
{
    return (LimitSearch){.round = previous,
                         .blind_reach = smaller(previous * SCOUT_STRIDE, SCENE_MAX_ITERATIONS),
                         .fallback = previous};
}

static bool begin_round(LimitSearch *search, uint64_t limit, bool scouting)
{
    search->round = limit;
    search->scouting = scouting;
    return true;
}

/* The limit that the scouts call for: 0 if too few escaped. */
static uint64_t scouts_report(const Census *scouts, bool blind)
{
    bool enough = scouts->escaped >= (blind ? 1 : SCOUT_COUNT / 8);
    return enough ? round_up(4 * scouts->sorted[scouts->escaped / 2]) : 0;
}

bool limit_next_round(LimitSearch *search, const Count *counts, uint8_t *marks, size_t count)
{
    if (!search->scouting)
        search->covered = search->round;
    Census all = take_census(counts, NULL, count, search->covered);
    bool blind = all.escaped == 0;
    uint64_t needed = blind ? search->fallback : limit_needed(&all, count);
    bool worth_scouting = all.undecided > count / 100;
    if (search->scouting) {
        Census scouts = take_census(counts, marks, count, search->round);
        uint64_t called_for = scouts_report(&scouts, blind);
        needed = called_for > needed ? called_for : needed;
        worth_scouting = scouts.undecided > 0;
        free(scouts.sorted);
    }
    free(all.sorted);

    if (needed > search->covered && mark_undecided(counts, marks, count, count) > 0)
        return begin_round(search, needed, false);
    uint64_t reach = blind ? search->blind_reach : search->reach;
    if (worth_scouting && search->round < reach &&
        mark_undecided(counts, marks, count, SCOUT_COUNT) > 0)
        return begin_round(search, smaller(search->round * SCOUT_STRIDE, reach), true);
    search->verdict = needed;
    return false;
}

uint64_t limit_follow(uint64_t previous, uint64_t verdict)
{
    if (verdict >= previous)
        return verdict;
    return verdict <= previous / 4 ? previous / 2 : previous;
}
