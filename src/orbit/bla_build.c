#include "orbit/bla_build.h"

#include "base/memory.h"
#include "orbit/bla_records.h"
#include "orbit/tail_records.h"

#include <stdlib.h>

#define MOST_ORBITS 2
/* Of a table that is laid out to find what a step takes: alignment then adds less than a byte. */
#define STEPS 1024

/* The table's pieces are the shares of its trees, in turn: those of the heads, then of the tails.
 */
typedef struct {
    const BlaBuildDesc *desc;
    BlaTree trees[2 * MOST_ORBITS];
    int tree_count;
    uint32_t first_waypoints[MOST_ORBITS]; /* 0 for an orbit with no tail */
    RecordCounts *bounds;
} Build;

static void put_piece(const void *context, Chunk chunk, int piece)
{
    const Build *build = context;
    const BlaBuildDesc *desc = build->desc;
    RecordCounts first = build->bounds[piece];
    if (piece == 0) {
        put_single_step(&chunk, desc->map);
        first.blas++;
    }
    int which = 0;
    int share = piece;
    for (; share >= build->trees[which].share_count; which++)
        share -= build->trees[which].share_count;
    const BlaTree *tree = &build->trees[which];
    if (which >= desc->orbit_count) {
        put_tail_share(chunk, tree, share, first, desc->spec, desc->c);
        return;
    }
    put_share(chunk, tree, share, first, desc->spec.detail);
    if (share == tree->share_count - 1)
        CHUNK_RECORD(&chunk, uint32_t, first_blas, build->bounds[piece + 1].points - 1) =
            build->first_waypoints[which];
}

/* Returns the number of pieces. */
static int set_bounds(Build *build)
{
    int count = 0;
    for (int i = 0; i < build->tree_count; i++)
        count += build->trees[i].share_count;
    build->bounds = memory_zeroed((size_t)count + 1, sizeof *build->bounds);
    RecordCounts *bound = build->bounds;
    RecordCounts sum = {.blas = 1};
    for (int i = 0; i < build->tree_count; i++) {
        const BlaTree *tree = &build->trees[i];
        size_t *places = tree->source.leaves ? &sum.waypoints : &sum.points;
        uint32_t left = tree->source.orbit.length + 1;
        for (int share = 0; share < tree->share_count; share++, left -= SHARE_POINTS) {
            *places += left < SHARE_POINTS ? left : SHARE_POINTS;
            sum.blas += tree->shares[share].bla_count;
            *++bound = sum;
        }
    }
    return count;
}

static bool add_tree(Build *build, const BlaSource *source, const Monitor *monitor, Error *err)
{
    return bla_tree_build(&build->trees[build->tree_count++], source, build->desc->pool, err) &&
           monitor_report(monitor, "BLA table", 1, err);
}

static bool add_trees(Build *build, BlaTable *table, const Monitor *monitor, Error *err)
{
    const BlaBuildDesc *desc = build->desc;
    uint32_t index = 0;
    for (int i = 0; i < desc->orbit_count; index += desc->orbits[i++].length + 1) {
        BlaSource source = {
            .map = desc->map, .orbit = desc->orbits[i], .log2_epsilon = desc->spec.log2_epsilon};
        table->start = index;
        if (!add_tree(build, &source, monitor, err))
            return false;
    }
    for (int i = 0; i < desc->orbit_count; i++) {
        if (!desc->tails[i].leaves)
            continue;
        table->tail = table->tail ? table->tail : index;
        build->first_waypoints[i] = index;
        index += desc->tails[i].orbit.length + 1;
        if (!add_tree(build, &desc->tails[i], monitor, err))
            return false;
    }
    return true;
}

static bool put_table(Build *build, BlaTable *table, const Monitor *monitor, Error *err)
{
    const BlaBuildDesc *desc = build->desc;
    *table = (BlaTable){.zero_end = desc->orbits[0].length,
                        .zero_ended = desc->orbits[0].ended,
                        .c_x = desc->c.x,
                        .c_y = desc->c.y};
    if (!add_trees(build, table, monitor, err))
        return false;
    int piece_count = set_bounds(build);
    TableWriting writing = {.store = desc->store,
                            .map = desc->map,
                            .spec = desc->spec,
                            .pool = desc->pool,
                            .bounds = build->bounds,
                            .piece_count = piece_count,
                            .put_piece = put_piece,
                            .context = build};
    return table_write(table, &writing, monitor, err);
}

bool bla_build(BlaTable *table, const BlaBuildDesc *desc, const Monitor *monitor, Error *err)
{
    Build build = {.desc = desc};
    bool ok = put_table(&build, table, monitor, err);
    for (int i = 0; i < build.tree_count; i++)
        bla_tree_release(&build.trees[i]);
    free(build.bounds);
    return ok;
}

StepBytes table_bytes_per_waypoint(Map map, TableSpec spec)
{
    size_t table = bla_layout(map, spec, (RecordCounts){.waypoints = STEPS}).size / STEPS + 1;
    return (StepBytes){.host = reference_bytes_per_step(map) + sizeof(uint64_t) + table,
                       .device = table};
}

StepBytes table_bytes_per_step(Map map, TableSpec spec, double blas_a_step)
{
    size_t blas = (size_t)ceil(STEPS * blas_a_step);
    size_t table =
        bla_layout(map, spec, (RecordCounts){.points = STEPS, .blas = blas}).size / STEPS + 1;
    size_t unrounded = blas * (sizeof(BlaNode) + sizeof(uint64_t)) / STEPS;
    return (StepBytes){.host = reference_bytes_per_step(map) + unrounded + table, .device = table};
}
