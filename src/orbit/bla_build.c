#include "orbit/bla_build.h"

#include "base/large_memory.h"
#include "kernel/walk/orbit_stats.h"
#include "orbit/bla_tree.h"
#include "orbit/safe_range.h"

#include <stdlib.h>

/* Threads take a chunk's points in shares, which are long beside the few that each has to repeat.
 */
#define SHARE_POINTS 4096U
/* Below the exponent of any offset, 0 included, and still whole in a float. */
#define NEVER_VALID (4.0 * FLOATEXP_ZERO_EXPONENT)

typedef struct {
    const BlaBuildDesc *desc;
    const Monitor *monitor;
    Pool *pool;
    double rebase_ratio;
    BlaList list;
    /* Keys that sort the list into the table's order: a start, and below it a place in the list. */
    uint64_t *order;
    ChunkWriter writer;

    /* Of the open chunk of points. */
    Orbit orbit;
    uint32_t base; /* the index of the orbit's first point */
    uint32_t first_step;
} Build;

static uint32_t key_start(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

static const BlaNode *sorted_node(const Build *build, size_t rank)
{
    return &build->list.nodes[(uint32_t)build->order[rank]];
}

/* A radix sort by start, which keeps the order of each point's BLAs. */
static bool sort_nodes(Build *build, uint32_t points, Error *err)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS }; /* the counts fit in the nearest cache */
    size_t count = build->list.count;
    uint64_t *from = memory_large((count + 1) * sizeof *from);
    uint64_t *to = memory_large((count + 1) * sizeof *to);
    bool ok = from && to;
    for (size_t i = 0; ok && i < count; i++)
        from[i] = (uint64_t)build->list.nodes[i].start << 32 | i;
    for (int shift = 0; ok && (uint64_t)points >> shift; shift += DIGIT_BITS) {
        uint32_t places[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            places[(key_start(from[i]) >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            places[digit + 1] += places[digit];
        for (size_t i = 0; i < count; i++)
            to[places[(key_start(from[i]) >> shift) % DIGITS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    build->order = from;
    free(to);
    return ok || error_set(err, ERROR_FAILED,
                           "no memory for a table of over %zu BLAs; lower --iterations", count);
}

/* How many of the BLAs begin before this point. */
static size_t rank_at(const Build *build, uint32_t index)
{
    size_t low = 0;
    for (size_t high = build->list.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (key_start(build->order[middle]) < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static float whole_radius(double log2_radius)
{
    return (float)floor(larger(log2_radius, NEVER_VALID));
}

static void put_bla(const ChunkWriter *writer, size_t index, const BlaNode *node)
{
    FloatexpMatrix a = node->a;
    FloatexpMatrix b = node->b;
    CHUNK_RECORD(writer, BlaRadius, radii, index) =
        (BlaRadius){whole_radius(node->q_radius), whole_radius(node->dc_radius)};
    CHUNK_RECORD(writer, Bla, blas, index) =
        (Bla){(float)a.exponent, (float)b.exponent, (float)node->closest, node->length};
    CHUNK_PUT(writer, BlaColumn, first_columns, index, a.xx, a.yx, b.xx, b.yx);
    if (writer->sizes.folded)
        CHUNK_PUT(writer, BlaColumn, second_columns, index, a.xy, a.yy, b.xy, b.yy);
}

static bool put_blas(Build *build, Error *err)
{
    const BlaNode single_step = {FLOATEXP_IDENTITY, FLOATEXP_IDENTITY, 0, 0, INFINITY, 0, 1};
    size_t total = build->list.count + 1;
    for (size_t first = 0; first < total; first += CHUNK_RECORDS) {
        size_t count = total - first < CHUNK_RECORDS ? total - first : CHUNK_RECORDS;
        chunk_open(&build->writer, first);
        for (size_t i = first; i < first + count; i++)
            put_bla(&build->writer, i, i ? sorted_node(build, i - 1) : &single_step);
        if (!chunk_close_blas(&build->writer, count, err) ||
            !monitor_report(build->monitor, "BLA table", 1, err))
            return false;
    }
    return true;
}

/* The size below which a plain offset should turn floatexp, at a point that has these BLAs. */
static double floatexp_threshold(const Build *build, size_t rank, size_t end_rank)
{
    double exponent = PLAIN_LEAST_EXPONENT;
    for (; rank < end_rank; rank++) {
        const BlaNode *node = sorted_node(build, rank);
        if (node->length >= BLA_WORTHWHILE_LENGTH) {
            exponent = larger(exponent, whole_radius(node->q_radius));
            break;
        }
    }
    return quick_exp2((int)exponent);
}

/* Admits the point to the window and, if `stored`, writes it with no safe range as yet. Takes the
 * rank_at of this point, and returns that of the next. */
static size_t put_point(const Build *build, uint32_t step, size_t rank, SafeWindow *window,
                        bool stored)
{
    const ChunkWriter *writer = &build->writer;
    const Orbit *orbit = &build->orbit;
    uint32_t index = build->base + step;
    size_t end_rank = rank;
    while (end_rank < build->list.count && key_start(build->order[end_rank]) == index)
        end_rank++;

    FloatexpComplex z = orbit->points[step];
    double x = z.x * quick_exp2(z.exponent);
    double y = z.y * quick_exp2(z.exponent);
    double rebase_norm = (x * x + y * y) * build->rebase_ratio;
    double threshold = floatexp_threshold(build, rank, end_rank);
    double bla_count = (uint32_t)(end_rank - rank);
    if (step == orbit->length) {
        rebase_norm = orbit->ended ? INFINITY : 0;
        threshold = INFINITY;
        bla_count = orbit->ended ? ORBIT_END : ORBIT_FRONTIER;
    }
    safe_window_admit(window, sqrt(x * x + y * y), threshold,
                      step == orbit->length || ends_a_stage(step));
    if (!stored)
        return end_rank;
    CHUNK_PUT(writer, PlainPoint, points, index, x, y, rebase_norm, threshold);
    CHUNK_PUT(writer, FloatexpPoint, floatexp_points, index, z.x, z.y, z.exponent, bla_count);
    CHUNK_RECORD(writer, SafeRange, safe_ranges, index) = (SafeRange){0, 0};
    CHUNK_RECORD(writer, uint32_t, first_blas, index) = (uint32_t)rank + 1;
    if (writer->sizes.folded) {
        FloatexpParts square = orbit->squares[step];
        CHUNK_PUT(writer, OrbitSquare, squares, index, square.x, square.y, square.x_exponent,
                  square.y_exponent);
    }
    return end_rank;
}

/* The last safe ranges of a share depend on the first points of the next. The orbit's first point
 * has no safe range, nor have those too near its end. */
static void put_share(void *context, int share)
{
    const Build build = *(const Build *)context; /* a copy, which no record can alias */
    const uint32_t lag = SAFE_STEPS - 1;
    uint32_t first = build.first_step + (uint32_t)share * SHARE_POINTS;
    uint32_t end = first + SHARE_POINTS;
    size_t rank = rank_at(&build, build.base + first);
    SafeWindow window = safe_window(build.desc->map.power, build.orbit.escape_radius);
    for (uint32_t step = first; step < end + lag && step <= build.orbit.length; step++) {
        rank = put_point(&build, step, rank, &window, step < end);
        if (step >= first + lag && step > lag)
            CHUNK_RECORD(&build.writer, SafeRange, safe_ranges, build.base + step - lag) =
                safe_window_range(&window);
    }
}

static bool put_orbit(Build *build, Orbit orbit, uint32_t base, Error *err)
{
    ChunkWriter *writer = &build->writer;
    DetailSpec detail = build->desc->spec.detail;
    OrbitStats stats = stats_start(false);
    build->orbit = orbit;
    build->base = base;
    for (uint32_t first = 0; first <= orbit.length; first += CHUNK_RECORDS) {
        uint32_t left = orbit.length + 1 - first;
        uint32_t count = left < CHUNK_RECORDS ? left : CHUNK_RECORDS;
        build->first_step = first;
        chunk_open(writer, base + first);
        pool_run(build->pool, (int)((count + SHARE_POINTS - 1) / SHARE_POINTS), put_share, build);
        for (uint32_t step = first; detail.wanted && step < first + count; step++) {
            FloatexpComplex z = orbit.points[step];
            stats = stats_visit(stats, detail, pair(z.x, z.y), z.exponent, false);
            CHUNK_RECORD(writer, OrbitAverages, averages, base + step) =
                (OrbitAverages){(float)stats.stripe, (float)stats.trap};
        }
        if (!chunk_close_points(writer, count, err) ||
            !monitor_report(build->monitor, "BLA table", 1, err))
            return false;
    }
    return true;
}

static bool put_table(Build *build, BlaTable *table, Error *err)
{
    const BlaBuildDesc *desc = build->desc;
    uint32_t points = 0;
    uint32_t start = 0;
    for (int i = 0; i < desc->orbit_count; points += desc->orbits[i++].length + 1) {
        start = points;
        if (!bla_tree_build(&build->list, desc->orbits[i], desc->map, start,
                            desc->spec.log2_epsilon, build->pool, build->monitor, err))
            return false;
    }
    if (!sort_nodes(build, points, err) ||
        !chunk_writer_init(&build->writer, desc->store, desc->map, desc->spec, points,
                           build->list.count + 1, err) ||
        !put_blas(build, err))
        return false;
    for (int i = 0; i < desc->orbit_count; i++)
        if (!put_orbit(build, desc->orbits[i], i ? start : 0, err))
            return false;
    *table = (BlaTable){build->writer.table, build->writer.table_layout, start, false};
    return true;
}

bool bla_build(BlaTable *table, const BlaBuildDesc *desc, const Monitor *monitor, Error *err)
{
    Build build = {.desc = desc,
                   .monitor = monitor,
                   .pool = desc->pool,
                   .rebase_ratio = rebase_ratio(desc->map.power)};
    bool ok = put_table(&build, table, err);
    chunk_writer_release(&build.writer);
    free(build.order);
    free(build.list.nodes);
    return ok;
}

StepBytes table_bytes_per_step(Map map, TableSpec spec, double blas_a_step)
{
    enum { STEPS = 1024 }; /* enough that the arrays' alignment adds less than a byte */
    size_t blas = (size_t)ceil(STEPS * blas_a_step);
    size_t table = bla_layout(record_sizes(map, spec), STEPS, blas).size / STEPS + 1;
    size_t unrounded = blas * (sizeof(BlaNode) + sizeof(uint64_t)) / STEPS;
    return (StepBytes){.host = reference_bytes_per_step(map) + unrounded + table, .device = table};
}
