/* The tail of a long reference orbit, compressed. A point is kept, as a waypoint, only where
 * iterating from the last one in low precision would drift too far, or where a BLA begins. See
 * docs/deep-zoom.md. */
#pragma once

#include "base/pool.h"
#include "orbit/tail_share.h"

/* Samples return to an orbit's head whenever they are rebased, so that is kept in full. */
#define HEAD_LENGTH (1U << 19)
/* An orbit has a tail only if it has at least so many times the steps of a head. */
#define LONG_ORBIT_HEADS 4
/* In memory, a leaf and what is built on it come to about so many waypoints. */
#define LEAF_WEIGHT 5

/* What a tail's contents depend on, besides its orbit. */
typedef struct {
    Map map;
    uint32_t head_length;
    int log2_epsilon; /* of its BLAs; its points are some bits finer */
} TailSpec;

typedef struct {
    size_t waypoints, leaves;
} TailCounts;

/* Starts zeroed but for its spec. */
typedef struct {
    TailSpec spec;
    /* For each waypoint. */
    FloatexpComplex *points;
    FloatexpParts *squares; /* if the map folds */
    uint64_t *steps;
    BlaNode *leaves; /* whose starts and lengths count waypoints */
    TailCounts counts;

    /* Private. An orbit that has ended in the middle of a share may yet go on. */
    uint64_t whole_steps;
    TailCounts whole; /* of the shares that end by that step */
    size_t capacity, squares_capacity, steps_capacity, leaves_capacity;
} OrbitTail;

/* Leaves it empty, with its spec. */
void tail_release(OrbitTail *tail);

/* An orbit, and what it needs in order to grow. */
typedef struct {
    Reference *reference;
    double reach;    /* for reference_extend */
    OrbitTail *tail; /* NULL if the orbit is not to be compressed */
    Pool *pool;
    uint64_t most_weight; /* it stops early rather than go far beyond this tail_weight */
} OrbitGrowth;

/* As reference_extend. Once the orbit is long, the reference keeps only its first points. */
bool orbit_grow(const OrbitGrowth *growth, uint64_t length, const Monitor *monitor, Error *err);

static inline uint64_t long_orbit_steps(uint32_t head_length)
{
    return (uint64_t)LONG_ORBIT_HEADS * head_length;
}

/* The least length from this one up at which an orbit can be cut. */
static inline uint64_t orbit_cut_length(uint64_t length, uint32_t head_length)
{
    if (length < long_orbit_steps(head_length))
        return length;
    return (length + TAIL_SHARE_STEPS - 1) / TAIL_SHARE_STEPS * TAIL_SHARE_STEPS;
}

/* Its memory, counted in waypoints. */
static inline uint64_t tail_weight(const OrbitTail *tail)
{
    return tail->counts.waypoints + LEAF_WEIGHT * tail->counts.leaves;
}

size_t tail_bytes(const OrbitTail *tail);

/* The tail up to step `length`, which is its last or an orbit_cut_length. Its orbit is that of the
 * waypoints, and has the end of `whole`. Valid until the orbit next grows. */
BlaSource tail_source(const OrbitTail *tail, uint64_t length, Orbit whole);
