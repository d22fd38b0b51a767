#include "orbit/tail_records.h"

#include "kernel/walk/orbit_stats.h"
#include "kernel/walk/wide.h"
#include "orbit/bla_records.h"

/* The orbit's running averages, as they are on arriving at a waypoint. */
typedef struct {
    const BlaSource *source;
    DetailSpec detail;
    WidePair c;
    uint32_t at;
    OrbitStats stats;
} Averager;

/* Recomputes only the steps that the averages remember. */
static void average_to(Averager *averager, uint32_t waypoint)
{
    const BlaSource *source = averager->source;
    uint32_t from = waypoint;
    while (from > averager->at && source->steps[waypoint] - source->steps[from] < AVERAGE_STEPS)
        from--;
    for (; from < waypoint; from++) {
        FloatexpComplex kept = source->orbit.points[from];
        OrbitStats stats = stats_visit(averager->stats, averager->detail, pair(kept.x, kept.y),
                                       kept.exponent, false);
        WidePair z = {kept.x * quick_exp2(kept.exponent), kept.y * quick_exp2(kept.exponent)};
        for (uint64_t step = source->steps[from] + 1; step < source->steps[from + 1]; step++) {
            z = wide_step(source->map, map_shape(source->map), z, averager->c);
            stats = stats_visit(stats, averager->detail, pair(z.x, z.y), 0, false);
        }
        averager->stats = stats;
    }
    averager->at = waypoint;
}

/* Of a mantissa: what its FloatexpPoint holds. Floats get it by Veltkamp's splitting, as GCC 12
 * drops a pair of conversions to float and back. */
static double leading_part(const Chunk *chunk, double value)
{
    double raised = value * (1 + (1 << (DBL_MANT_DIG - FLT_MANT_DIG)));
    return chunk->float_bits == 32 ? raised - (raised - value) : value;
}

static void put_waypoint(const Chunk *chunk, const BlaSource *source, uint32_t waypoint,
                         RecordCounts place, double bla_count)
{
    size_t index = place.points + place.waypoints;
    FloatexpComplex z = source->orbit.points[waypoint];
    double x = leading_part(chunk, z.x);
    double y = leading_part(chunk, z.y);
    CHUNK_PUT(chunk, FloatexpPoint, floatexp_points, index, x, y, z.exponent, bla_count);
    CHUNK_RECORD(chunk, uint32_t, first_blas, index) = (uint32_t)place.blas;
    CHUNK_RECORD(chunk, TailWaypoint, waypoints, place.waypoints) =
        (TailWaypoint){(int64_t)source->steps[waypoint], (float)(z.x - x), (float)(z.y - y)};
    if (source->orbit.squares) {
        FloatexpParts square = source->orbit.squares[waypoint];
        CHUNK_PUT(chunk, OrbitSquare, squares, index, square.x, square.y, square.x_exponent,
                  square.y_exponent);
    }
}

void put_tail_share(Chunk chunk, const BlaTree *tree, int share, RecordCounts first, TableSpec spec,
                    PlanePoint c)
{
    const BlaSource *source = &tree->source;
    const Orbit *orbit = &source->orbit;
    /* The tail was made once, for whatever pictures its view might have. */
    double shrink = larger(source->log2_epsilon - spec.log2_epsilon, 0);
    const BlaNode *leaf = tree->leaves + tree->shares[share].first_leaf;
    const BlaNode *end_leaf = tree->leaves + tree->shares[share + 1].first_leaf;
    Averager averager = {source, spec.detail, {c.x, c.y}, 0, stats_start(false)};
    RecordCounts place = first;
    uint32_t start = (uint32_t)share * SHARE_POINTS;
    for (uint32_t i = start; i < start + SHARE_POINTS && i <= orbit->length; i++) {
        bool has_leaf = leaf < end_leaf && leaf->start == i;
        uint32_t count =
            has_leaf ? put_blas(&chunk, place.blas, leaf++, orbit->squares, shrink) : 0;
        double end = orbit->ended ? ORBIT_END : ORBIT_FRONTIER;
        put_waypoint(&chunk, source, i, place, i == orbit->length ? end : count);
        if (spec.detail.wanted) {
            /* They are read only where a BLA ends. */
            if (has_leaf || i == orbit->length)
                average_to(&averager, i);
            CHUNK_RECORD(&chunk, OrbitAverages, averages, place.points + place.waypoints) =
                (OrbitAverages){(float)averager.stats.stripe, (float)averager.stats.trap};
        }
        place.blas += count;
        place.waypoints++;
    }
}
