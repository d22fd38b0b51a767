/* Bilinear approximation (BLA): a stretch of a reference orbit that small offsets can cross in one
 * step. How the shortest are made, and how two are joined. */
#pragma once

#include "orbit/reference.h"

/* Shorter BLAs would cost memory and hardly beat plain steps; see BLA_WORTHWHILE_LENGTH. */
#define LEAF_LENGTH 16
/* Points with a smaller exponent are dips. A leaf of the others cannot underflow a double. */
#define DIP_EXPONENT (-6)
#define UNCROSSABLE INT32_MAX

/* An orbit, and how finely it is approximated. */
typedef struct {
    Map map;
    Orbit orbit;
    int log2_epsilon; /* each step of a BLA leaves out at most this share of the offset */
    /* NULL, unless the points are the waypoints of a tail. Then these give the step of each, and
     * the leaves that were made of the points between. */
    const uint64_t *steps;
    struct BlaNode *leaves;
} BlaSource;

/* A Bla, before it is rounded. The radii are log2 of the most that |q| and |dc| may be. */
typedef struct BlaNode {
    FloatexpMatrix a, b;
    double q_radius, dc_radius;
    double closest;
    uint32_t start, length;
    int32_t depth;          /* of its first point */
    struct BlaNode *longer; /* the next that has this start, whose radii are no larger */
} BlaNode;

/* How strongly a point resists being inside a BLA. */
static inline int32_t dip_depth(FloatexpComplex z)
{
    return z.exponent < DIP_EXPONENT ? (DIP_EXPONENT - z.exponent + 1) / 2 : 0;
}

/* Of the leaf that begins at `start`. It ends at the next dip, and no later than `end`. */
static inline uint32_t leaf_length(const FloatexpComplex *points, uint32_t start, uint32_t end)
{
    uint32_t most = end - start < LEAF_LENGTH ? end - start : LEAF_LENGTH;
    uint32_t length = 1;
    while (length < most && points[start + length].exponent >= DIP_EXPONENT)
        length++;
    return length;
}

/* Whether it has no step after its exact one, so that the table's BLA 0 serves in its place. */
static inline bool bla_is_single_step(const BlaNode *node)
{
    return isinf(node->closest);
}

/* What decides whether a BLA is merged with its neighbour. */
typedef struct {
    int32_t depth;
    uint32_t length;
} BlaSpan;

/* An offset stops being small beside Z first where the orbit dips towards 0, so the deeper a dip
 * is, the later two BLAs are merged across it. Between equal dips their lengths are kept balanced.
 * `end_depth` is that of the point at which the second ends. */
static inline bool bla_merge_is_due(BlaSpan first, BlaSpan second, int32_t end_depth)
{
    if (second.depth > first.depth || second.depth == UNCROSSABLE)
        return false;
    bool balanced = 3 * (uint64_t)second.length >= 2 * (uint64_t)first.length;
    return second.depth < end_depth || (second.depth == end_depth && balanced);
}

void bla_make_leaf(BlaNode *leaf, const BlaSource *source, uint32_t start, uint32_t length);
/* `merged` may be `first`. */
void bla_merge(BlaNode *merged, const BlaSource *source, const BlaNode *first,
               const BlaNode *second);
