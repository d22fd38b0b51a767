#include "orbit/tail.h"

#include "base/large_memory.h"
#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* The reference holds the points of so many shares at a time: one for each of many threads. */
#define BATCH_SHARES 16

/* Some steps that the reference still holds. */
typedef struct {
    const OrbitTail *tail;
    Orbit orbit;
    uint64_t steps; /* taken to its last point */
    uint64_t first, end;
    TailShare *shares;
} Batch;

void tail_release(OrbitTail *tail)
{
    free(tail->points);
    free(tail->squares);
    free(tail->steps);
    free(tail->leaves);
    *tail = (OrbitTail){.spec = tail->spec};
}

/* Shares end at multiples of their length, and so at the end of each stage. */
static uint64_t share_start(uint64_t first, int share)
{
    return share ? (first / TAIL_SHARE_STEPS + (uint64_t)share) * TAIL_SHARE_STEPS : first;
}

/* The share's steps, as an orbit of their own. */
static Orbit share_orbit(const Batch *batch, int share)
{
    uint64_t first = share_start(batch->first, share);
    uint64_t end = share_start(batch->first, share + 1);
    Orbit orbit = batch->orbit;
    size_t slot = orbit.length - (batch->steps - first);
    orbit.points += slot;
    if (orbit.squares)
        orbit.squares += slot;
    orbit.length = (uint32_t)((end < batch->end ? end : batch->end) - first);
    return orbit;
}

static void compress_share(void *context, int share)
{
    const Batch *batch = context;
    TailSpec spec = batch->tail->spec;
    BlaSource source = {
        .map = spec.map, .orbit = share_orbit(batch, share), .log2_epsilon = spec.log2_epsilon};
    tail_share_compress(&batch->shares[share], &source, share_start(batch->first, share));
}

/* Returns the array as it was if it cannot grow, and clears `ok`. */
static void *with_room(void *array, size_t *capacity, size_t count, size_t size, bool *ok)
{
    while (*ok && *capacity < count) {
        void *grown = memory_grow(array, capacity, size);
        *ok = grown;
        array = grown ? grown : array;
    }
    return array;
}

static bool make_room(OrbitTail *tail, const TailShare *share, Error *err)
{
    size_t count = tail->counts.waypoints + share->waypoint_count + 1;
    bool ok = true;
    tail->points = with_room(tail->points, &tail->capacity, count, sizeof *tail->points, &ok);
    tail->steps = with_room(tail->steps, &tail->steps_capacity, count, sizeof *tail->steps, &ok);
    if (map_shape(tail->spec.map) == SHAPE_FOLDED)
        tail->squares =
            with_room(tail->squares, &tail->squares_capacity, count, sizeof *tail->squares, &ok);
    tail->leaves = with_room(tail->leaves, &tail->leaves_capacity,
                             tail->counts.leaves + share->leaf_count, sizeof *tail->leaves, &ok);
    return ok || error_set(err, ERROR_FAILED,
                           "no memory for a reference orbit of over %zu steps; lower --iterations",
                           (size_t)tail->whole_steps);
}

static void add_waypoint(OrbitTail *tail, const Orbit *orbit, uint64_t first, uint32_t offset)
{
    size_t index = tail->counts.waypoints++;
    tail->points[index] = orbit->points[offset];
    if (orbit->squares)
        tail->squares[index] = orbit->squares[offset];
    tail->steps[index] = first + offset;
}

/* In place of whatever follows the last whole share. */
static bool add_share(OrbitTail *tail, const TailShare *share, Orbit orbit, uint64_t first,
                      Error *err)
{
    if (!make_room(tail, share, err))
        return false;
    tail->counts = tail->whole;
    for (uint32_t i = 0; i < share->leaf_count; i++) {
        BlaNode *leaf = &tail->leaves[tail->counts.leaves++];
        *leaf = share->leaves[i];
        leaf->start += (uint32_t)tail->whole.waypoints;
    }
    for (uint32_t i = 0; i < share->waypoint_count; i++)
        add_waypoint(tail, &orbit, first, share->waypoints[i]);
    if ((first + orbit.length) % TAIL_SHARE_STEPS == 0) {
        tail->whole = tail->counts;
        tail->whole_steps = first + orbit.length;
    }
    add_waypoint(tail, &orbit, first, orbit.length);
    return true;
}

static bool add_batch(const OrbitGrowth *growth, Batch *batch, Error *err)
{
    int count = 0;
    while (share_start(batch->first, count) < batch->end)
        count++;
    pool_run(growth->pool, count, compress_share, batch);
    for (int i = 0; i < count; i++)
        if (!add_share(growth->tail, &batch->shares[i], share_orbit(batch, i),
                       share_start(batch->first, i), err))
            return false;
    return true;
}

/* Gives the progress of the whole orbit in place of that of a batch. */
typedef struct {
    const Monitor *outer;
    const Reference *reference;
    uint64_t length;
} Progress;

static bool report_progress(void *context, const char *stage, double fraction)
{
    (void)fraction;
    const Progress *progress = context;
    double share = (double)reference_steps(progress->reference) / (double)progress->length;
    return monitor_report(progress->outer, stage, smaller(share, 1), &(Error){0});
}

/* For an orbit that is long already. */
static bool grow_tail(const OrbitGrowth *growth, uint64_t length, TailShare *shares,
                      const Monitor *monitor, Error *err)
{
    OrbitTail *tail = growth->tail;
    Reference *reference = growth->reference;
    uint32_t head = tail->spec.head_length;
    Monitor whole = {report_progress, &(Progress){monitor, reference, length}};
    for (bool more = true; more;) {
        uint64_t first = tail->whole_steps ? tail->whole_steps : head;
        uint64_t end = share_start(first, BATCH_SHARES);
        uint64_t goal = tail_weight(tail) >= growth->most_weight ? 0 : end < length ? end : length;
        if (!reference_extend(reference, goal, growth->reach, &whole, err))
            return false;
        uint64_t steps = reference_steps(reference);
        Batch batch = {tail,  reference_orbit(reference), steps,
                       first, end < steps ? end : steps,  shares};
        if (!add_batch(growth, &batch, err))
            return false;
        if (tail->whole_steps == steps)
            reference_forget(reference, (uint32_t)long_orbit_steps(head));
        more = batch.end < steps ||
               (steps < length && !batch.orbit.ended && tail_weight(tail) < growth->most_weight);
    }
    return true;
}

bool orbit_grow(const OrbitGrowth *growth, uint64_t length, const Monitor *monitor, Error *err)
{
    const OrbitTail *tail = growth->tail;
    uint64_t least = tail ? long_orbit_steps(tail->spec.head_length) : UINT64_MAX;
    if (!reference_extend(growth->reference, length < least ? length : least, growth->reach,
                          monitor, err))
        return false;
    if (!tail || length < least || reference_steps(growth->reference) < least)
        return true;
    TailShare *shares = memory_large(BATCH_SHARES * sizeof *shares);
    if (!shares)
        return error_set(err, ERROR_FAILED, "no memory to compress a reference orbit");
    bool ok =
        grow_tail(growth, orbit_cut_length(length, tail->spec.head_length), shares, monitor, err);
    free(shares);
    return ok;
}

size_t tail_bytes(const OrbitTail *tail)
{
    return tail->counts.waypoints * (reference_bytes_per_step(tail->spec.map) + sizeof(uint64_t)) +
           tail->counts.leaves * sizeof(BlaNode);
}

BlaSource tail_source(const OrbitTail *tail, uint64_t length, Orbit whole)
{
    size_t last = tail->counts.waypoints - 1;
    while (tail->steps[last] > length)
        last--;
    whole.points = tail->points;
    whole.squares = tail->squares;
    whole.length = (uint32_t)last;
    return (BlaSource){.map = tail->spec.map,
                       .orbit = whole,
                       .log2_epsilon = tail->spec.log2_epsilon,
                       .steps = tail->steps,
                       .leaves = tail->leaves};
}
