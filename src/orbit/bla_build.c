#include "orbit/bla_build.h"

#include "base/memory.h"
#include "orbit/bla_records.h"

#include <stdlib.h>

#define MOST_TREES 2

/* The table's pieces are the shares of its trees, in turn. */
typedef struct {
    const BlaBuildDesc *desc;
    BlaTree trees[MOST_TREES];
    int tree_count;
    RecordCounts *bounds;
} Build;

static void put_piece(const void *context, Chunk chunk, int piece)
{
    const Build *build = context;
    RecordCounts first = build->bounds[piece];
    if (piece == 0) {
        put_single_step(&chunk, build->desc->map);
        first.blas++;
    }
    const BlaTree *tree = build->trees;
    int share = piece;
    for (; share >= tree->share_count; tree++)
        share -= tree->share_count;
    put_share(chunk, tree, share, first, build->desc->spec.detail);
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
        uint32_t left = tree->source.orbit.length + 1;
        for (int share = 0; share < tree->share_count; share++, left -= SHARE_POINTS) {
            sum.points += left < SHARE_POINTS ? left : SHARE_POINTS;
            sum.blas += tree->shares[share].bla_count;
            *++bound = sum;
        }
    }
    return count;
}

static bool put_table(Build *build, BlaTable *table, const Monitor *monitor, Error *err)
{
    const BlaBuildDesc *desc = build->desc;
    *table = (BlaTable){.start = desc->orbit_count > 1 ? desc->orbits[0].length + 1 : 0};
    for (int i = 0; i < desc->orbit_count; i++) {
        BlaSource source = {desc->map, desc->orbits[i], desc->spec.log2_epsilon};
        if (!bla_tree_build(&build->trees[build->tree_count++], &source, desc->pool, err) ||
            !monitor_report(monitor, "BLA table", 1, err))
            return false;
    }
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

StepBytes table_bytes_per_step(Map map, TableSpec spec, double blas_a_step)
{
    enum { STEPS = 1024 }; /* enough that the arrays' alignment adds less than a byte */
    size_t blas = (size_t)ceil(STEPS * blas_a_step);
    size_t table = bla_layout(map, spec, (RecordCounts){STEPS, blas}).size / STEPS + 1;
    size_t unrounded = blas * (sizeof(BlaNode) + sizeof(uint64_t)) / STEPS;
    return (StepBytes){.host = reference_bytes_per_step(map) + unrounded + table, .device = table};
}
