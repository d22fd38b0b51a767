/* The BLAs of an orbit form a binary tree, whose highest divisions are the deepest dips. A sample
 * then goes from one dip that matters to it to the next in a single BLA. */
#pragma once

#include "base/pool.h"
#include "orbit/bla_node.h"

/* No BLA crosses step 2^21, 2^23, 2^25 and so on. An orbit that is extended from one of these to
 * the next therefore keeps the BLAs that it had. */
#define FIRST_STAGE_LENGTH (1U << 21) /* covers most views, in under 300 MB */
#define STAGE_GROWTH 4                /* so that starting the pixels again wastes at most a third */

static inline bool ends_a_stage(uint64_t step)
{
    return step >= FIRST_STAGE_LENGTH && (step & (step - 1)) == 0 && __builtin_ctzll(step) % 2 == 1;
}

/* Threads take an orbit's points in shares of so many, long beside the cost of taking a task. The
 * shares are the same however many threads there are, and so is the tree. */
#define SHARE_POINTS 2048U

/* Of the BLAs that begin in a share. */
typedef struct {
    uint32_t first_leaf;
    uint32_t bla_count; /* leaving out single steps */
    uint32_t root_count;
} BlaShare;

typedef struct {
    BlaSource source;
    BlaNode *leaves;  /* in order; the other BLAs are found by `longer` */
    BlaShare *shares; /* and one more, which has only its first_leaf */
    int share_count;

    /* Private. */
    BlaNode *merges; /* each was made across the start of the leaf that has its number */
    struct BlaRoot *roots;
    void *memory;
} BlaTree;

/* Release the tree even after a failure. */
bool bla_tree_build(BlaTree *tree, const BlaSource *source, Pool *pool, Error *err);
void bla_tree_release(BlaTree *tree);

/* At most, for an orbit that goes on as this one began. */
double blas_per_step(Orbit orbit);
