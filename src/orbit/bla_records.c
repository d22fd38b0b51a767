#include "orbit/bla_records.h"

#include "kernel/walk/orbit_stats.h"
#include "orbit/safe_range.h"

/* Below the exponent of any offset, 0 included, and still whole in a float. */
#define NEVER_VALID (4.0 * FLOATEXP_ZERO_EXPONENT)

_Static_assert(SHARE_POINTS % SAFE_RUN == 0, "a share is made of whole runs");

static float whole_radius(double log2_radius)
{
    return floorf((float)larger(log2_radius, NEVER_VALID));
}

static inline void put_bla(const Chunk *chunk, size_t index, const BlaNode *node, bool folds,
                           double shrink)
{
    const FloatexpMatrix *a = &node->a;
    const FloatexpMatrix *b = &node->b;
    CHUNK_RECORD(chunk, BlaRadius, radii, index) =
        (BlaRadius){whole_radius(node->q_radius - shrink), whole_radius(node->dc_radius - shrink)};
    CHUNK_RECORD(chunk, Bla, blas, index) =
        (Bla){(float)a->exponent, (float)b->exponent, (float)node->closest, node->length};
    CHUNK_PUT(chunk, BlaColumn, first_columns, index, a->xx, a->yx, b->xx, b->yx);
    if (folds)
        CHUNK_PUT(chunk, BlaColumn, second_columns, index, a->xy, a->yy, b->xy, b->yy);
}

void put_single_step(const Chunk *chunk, Map map)
{
    const BlaNode step = {
        .a = FLOATEXP_IDENTITY, .b = FLOATEXP_IDENTITY, .closest = INFINITY, .length = 1};
    put_bla(chunk, 0, &step, map_shape(map) == SHAPE_FOLDED, 0);
}

uint32_t put_blas(const Chunk *chunk, size_t index, const BlaNode *leaf, bool folds, double shrink)
{
    uint32_t count = 0;
    for (const BlaNode *node = bla_is_single_step(leaf) ? leaf->longer : leaf; node;
         node = node->longer)
        put_bla(chunk, index + count++, node, folds, shrink);
    return count;
}

/* The size below which a plain offset should turn floatexp, where this leaf begins. */
static float floatexp_threshold(const BlaNode *leaf)
{
    const BlaNode *node = leaf;
    while (node && node->length < BLA_WORTHWHILE_LENGTH)
        node = node->longer;
    double exponent = node ? whole_radius(node->q_radius) : PLAIN_LEAST_EXPONENT;
    return (float)quick_exp2((int)larger(exponent, PLAIN_LEAST_EXPONENT));
}

/* The points of a share are written a run at a time. */
typedef struct {
    const BlaTree *tree;
    const BlaNode *leaf; /* the first that does not begin before the run */
    size_t base;         /* the index of the orbit's first point */
    uint32_t next_bla;

    uint32_t first, count; /* steps */
    float thresholds[SAFE_RUN_INPUTS];
    float bla_counts[SAFE_RUN];
    uint32_t first_blas[SAFE_RUN];
} PointRun;

static inline void put_run_blas(const Chunk *chunk, PointRun *run)
{
    const BlaTree *tree = run->tree;
    for (int i = 0; i < SAFE_RUN_INPUTS; i++)
        run->thresholds[i] = (float)quick_exp2(PLAIN_LEAST_EXPONENT);
    memset(run->bla_counts, 0, sizeof run->bla_counts);
    memset(run->first_blas, 0, sizeof run->first_blas);
    const BlaNode *end = tree->leaves + tree->shares[tree->share_count].first_leaf;
    for (const BlaNode *leaf = run->leaf; leaf < end; leaf++) {
        uint32_t i = leaf->start - run->first;
        if (i >= SAFE_RUN_INPUTS)
            break;
        run->thresholds[i] = floatexp_threshold(leaf);
        if (i >= SAFE_RUN)
            continue;
        run->first_blas[i] = run->next_bla;
        run->next_bla += put_blas(chunk, run->next_bla, leaf, tree->source.orbit.squares, 0);
        run->bla_counts[i] = (float)(run->next_bla - run->first_blas[i]);
        run->leaf = leaf + 1;
    }
}

static inline double norm_of(FloatexpComplex z)
{
    return (z.x * z.x + z.y * z.y) * quick_exp2(2 * z.exponent);
}

/* Takes the norms of the run's own points. No untested stretch includes the orbit's first point,
 * its last, or the end of a stage. */
static void put_run_ranges(const Chunk *chunk, const PointRun *run, SafeRun *safe)
{
    const BlaSource *source = &run->tree->source;
    uint32_t left = source->orbit.length - run->first;
    for (uint32_t i = left < SAFE_RUN ? left : SAFE_RUN; i < SAFE_RUN_INPUTS; i++)
        safe->norms[i] = i < left ? (float)norm_of(source->orbit.points[run->first + i]) : 0;
    for (uint32_t i = 0; i <= SAFE_RUN; i += SAFE_RUN)
        if (run->first + i == 0 || ends_a_stage(run->first + i))
            safe->norms[i] = 0;
    for (int i = 0; i < SAFE_RUN_INPUTS; i++)
        safe->leasts[i] = run->thresholds[i] < 1 ? run->thresholds[i] : 1;
    SafeRange ranges[SAFE_RUN];
    safe_ranges(safe, source->map.power, (float)source->orbit.escape_radius, ranges);
    memcpy(&CHUNK_RECORD(chunk, SafeRange, safe_ranges, run->base + run->first), ranges,
           run->count * sizeof *ranges);
}

static inline void put_run_points(const Chunk *chunk, const PointRun *run)
{
    const Orbit orbit = run->tree->source.orbit;
    const double ratio = rebase_ratio(run->tree->source.map.power);
    const FloatexpComplex *points = orbit.points + run->first;
    const size_t first = run->base + run->first;
    const uint32_t count = run->count;
    const uint32_t last = orbit.length - run->first;
    SafeRun safe;
    for (uint32_t i = 0; i < count; i++) {
        FloatexpComplex z = points[i];
        double x = z.x * quick_exp2(z.exponent);
        double y = z.y * quick_exp2(z.exponent);
        double norm = x * x + y * y;
        safe.norms[i] = (float)norm;
        double rebase_norm = norm * ratio;
        float threshold = run->thresholds[i];
        float bla_count = run->bla_counts[i];
        if (UNLIKELY(i == last)) {
            rebase_norm = orbit.ended ? INFINITY : 0;
            threshold = INFINITY;
            bla_count = orbit.ended ? ORBIT_END : ORBIT_FRONTIER;
        }
        CHUNK_PUT(chunk, PlainPoint, points, first + i, x, y, rebase_norm, threshold);
        CHUNK_PUT(chunk, FloatexpPoint, floatexp_points, first + i, z.x, z.y, z.exponent,
                  bla_count);
    }
    for (uint32_t i = 0; orbit.squares && i < count; i++) {
        FloatexpParts square = orbit.squares[run->first + i];
        CHUNK_PUT(chunk, OrbitSquare, squares, first + i, square.x, square.y, square.x_exponent,
                  square.y_exponent);
    }
    memcpy(&CHUNK_RECORD(chunk, uint32_t, first_blas, first), run->first_blas,
           count * sizeof(uint32_t));
    put_run_ranges(chunk, run, &safe);
}

static void put_averages(const Chunk *chunk, const PointRun *run, uint32_t first, uint32_t end,
                         DetailSpec detail)
{
    OrbitStats stats = stats_start(false);
    for (uint32_t step = first ? first - AVERAGE_STEPS : 0; step < end; step++) {
        FloatexpComplex z = run->tree->source.orbit.points[step];
        stats = stats_visit(stats, detail, pair(z.x, z.y), z.exponent, false);
        if (step >= first)
            CHUNK_RECORD(chunk, OrbitAverages, averages, run->base + step) =
                (OrbitAverages){(float)stats.stripe, (float)stats.trap};
    }
}

__attribute__((flatten)) void put_share(Chunk chunk, const BlaTree *tree, int share,
                                        RecordCounts first, DetailSpec detail)
{
    uint32_t first_step = (uint32_t)share * SHARE_POINTS;
    uint32_t left = tree->source.orbit.length + 1 - first_step;
    uint32_t end = first_step + (left < SHARE_POINTS ? left : SHARE_POINTS);
    PointRun run = {.tree = tree,
                    .leaf = tree->leaves + tree->shares[share].first_leaf,
                    .base = first.points - first_step,
                    .next_bla = (uint32_t)first.blas};
    for (run.first = first_step; run.first < end; run.first += SAFE_RUN) {
        run.count = end - run.first < SAFE_RUN ? end - run.first : SAFE_RUN;
        put_run_blas(&chunk, &run);
        put_run_points(&chunk, &run);
    }
    if (detail.wanted)
        put_averages(&chunk, &run, first_step, end, detail);
}
