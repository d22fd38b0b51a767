#include "orbit/tail_share.h"

#include "kernel/two_float.h"

/* The spacing is a length of BLA that is not worth dividing, and the most steps between waypoints.
 * It grows with the orbit, so that each doubling of that takes as much memory as the last. */
#define LOG2_SPACINGS 17
#define LEAST_SPACING ((uint64_t)2 * LEAF_LENGTH)
/* Where an orbit creeps, the drift has the same sign at every step, and so adds up in an offset.
 * Waypoints are therefore closer there than any one point needs. */
#define LEAST_CREEPING_SPACING 128
/* Nor is a BLA divided if no part of it would take offsets more than so many bits larger. */
#define WORTHWHILE_BITS 2
/* A recomputed point is so many bits finer than what a step of a BLA leaves out. */
#define POINT_SPARE_BITS 6
/* Between waypoints the loops use no exponent, so no step there may shrink an offset by more. */
#define MOST_SHRINKING_BITS 40

/* A BLA that may yet be merged: one leaf, or several that have been found worth keeping apart. */
typedef struct {
    BlaSpan span;
    bool divided;
    double best_radius; /* the most that q could be at its start, for some part to be valid */
} Candidate;

static uint32_t spacing_at(uint64_t step)
{
    uint64_t spacing = step >> LOG2_SPACINGS;
    if (spacing < LEAST_SPACING)
        return LEAST_SPACING;
    return spacing < TAIL_SHARE_STEPS ? (uint32_t)spacing : TAIL_SHARE_STEPS;
}

/* The share's last leaves are those of `second`, and before them those of `first`. */
static Candidate join(TailShare *share, const BlaSource *source, Candidate first, Candidate second,
                      uint32_t spacing)
{
    Candidate both = {{first.span.depth, first.span.length + second.span.length}, true, 0};
    if (first.divided || second.divided)
        return both;
    BlaNode *pair = &share->leaves[share->leaf_count - 2];
    BlaNode merged;
    bla_merge(&merged, source, &pair[0], &pair[1]);
    double gain = floatexp_log2_gain(merged.a) - floatexp_log2_gain(pair[1].a);
    both.best_radius = both.span.length <= spacing
                           ? merged.q_radius
                           : larger(first.best_radius, second.best_radius - gain);
    both.divided = both.best_radius > merged.q_radius + WORTHWHILE_BITS;
    if (!both.divided) {
        pair[0] = merged;
        share->leaf_count--;
    }
    return both;
}

/* Grows the tree that an uncompressed orbit would have, and keeps of each branch only as much as
 * some sample could use. */
static void choose_leaves(TailShare *share, const BlaSource *source, uint32_t spacing)
{
    enum { MOST_CANDIDATES = 256 }; /* more would take as many ever shallower dips in a row */
    Candidate stack[MOST_CANDIDATES];
    int count = 0;
    const Orbit *orbit = &source->orbit;
    share->leaf_count = 0;
    for (uint32_t start = 0; start < orbit->length;) {
        BlaNode *leaf = &share->leaves[share->leaf_count++];
        bla_make_leaf(leaf, source, start, leaf_length(orbit->points, start, orbit->length));
        start += leaf->length;
        Candidate last = {{leaf->depth, leaf->length}, false, leaf->q_radius};
        /* At the share's end there is no more to wait for that would balance them. */
        int32_t end_depth = dip_depth(orbit->points[start]) + (start == orbit->length);
        while (count > 0 && bla_merge_is_due(stack[count - 1].span, last.span, end_depth))
            last = join(share, source, stack[--count], last, spacing);
        count = count < MOST_CANDIDATES ? count : 0;
        stack[count++] = last;
    }
}

/* Follows a bound on how far a point that the loops recompute can be from the true one. */
typedef struct {
    const BlaSource *source;
    double tolerance; /* as a share of the point */
    double drift;
    double size; /* of the last point */
} Drift;

static inline double size_of(FloatexpComplex z)
{
    return sqrt(z.x * z.x + z.y * z.y) * quick_exp2(z.exponent);
}

static inline double rounding(void)
{
    return quick_exp2(-TWO_FLOAT_MANT_DIG);
}

/* Which side of a fold a sample is on depends on one part of Z^2, however small that is. A part
 * that is exactly 0 is so because of a symmetry, which recomputing keeps. */
static inline bool fold_is_blurred(const Drift *drift, Fold fold, double part, int exponent)
{
    double error = (2 * drift->drift + rounding() * drift->size) * drift->size;
    return fold == FOLD_ABS && part != 0 && error > drift->tolerance * quick_exp2(exponent);
}

/* Goes on to this step. Returns whether its point has to be kept. */
static inline bool drift_to(Drift *drift, uint32_t step)
{
    const Map *map = &drift->source->map;
    const Orbit *orbit = &drift->source->orbit;
    double gain = map->power * drift->size;
    for (int k = 2; k < map->power; k++)
        gain *= drift->size;
    FloatexpComplex z = orbit->points[step];
    double size = size_of(z);
    drift->drift = gain * drift->drift + rounding() * (gain * drift->size + size);
    drift->size = size;
    if (drift->drift > drift->tolerance * size ||
        z.exponent < -MOST_SHRINKING_BITS / (map->power - 1))
        return true;
    if (!orbit->squares)
        return false;
    FloatexpParts square = orbit->squares[step];
    return fold_is_blurred(drift, map->re, square.x, square.x_exponent) ||
           fold_is_blurred(drift, map->im, square.y, square.y_exponent);
}

static void choose_waypoints(TailShare *share, const BlaSource *source, uint32_t spacing)
{
    Drift drift = {source, quick_exp2(source->log2_epsilon - POINT_SPARE_BITS), 0, 0};
    uint32_t count = 0;
    for (BlaNode *leaf = share->leaves; leaf < share->leaves + share->leaf_count; leaf++) {
        uint32_t step = leaf->start;
        uint32_t end = step + leaf->length;
        leaf->start = count;
        while (step < end) {
            share->waypoints[count++] = step;
            drift.size = size_of(source->orbit.points[step]);
            drift.drift = rounding() * drift.size;
            uint32_t stop = step + spacing < end ? step + spacing : end;
            /* So that the averages at the leaf's end take few steps to find. */
            if (stop - step > 2 * AVERAGE_STEPS && stop > end - AVERAGE_STEPS)
                stop = end - AVERAGE_STEPS;
            while (++step < stop && !drift_to(&drift, step)) {
            }
        }
        leaf->length = count - leaf->start;
    }
    share->waypoint_count = count;
}

void tail_share_compress(TailShare *share, const BlaSource *source, uint64_t first)
{
    uint32_t spacing = spacing_at(first);
    choose_leaves(share, source, spacing);
    choose_waypoints(share, source,
                     spacing > LEAST_CREEPING_SPACING ? spacing : LEAST_CREEPING_SPACING);
}
