/* The test that ends a directly iterated orbit, and the smooth count that follows from it. */
#pragma once

#include "lower/orbit_code.h"

#define MOST_CAUSES 4

/* A comparison that has to hold for the orbit to go on. */
typedef struct {
    enum { CAUSE_RISING, CAUSE_FALLING, CAUSE_MARGIN } kind;
    int node;     /* of the formula's own comparison, or NO_NODE */
    double bound; /* on a size that rises or falls; a margin ends at 0 */
    bool squared; /* whether the size is a norm */
    Value limit;  /* the bound, in the program */
    Variable before, now, failed;
    Kept measured; /* what the size is of */
} Cause;

typedef struct {
    OrbitCode *orbit;
    const Job *job;
    Cause causes[MOST_CAUSES];
    int cause_count;
    bool covered; /* whether the causes make up the whole test, and catch all that is not finite */
} OrbitTest;

/* In STAGE_START. */
OrbitTest orbit_test_begin(OrbitCode *orbit, const Job *job, double converge);
/* Takes a step. Returns whether the orbit goes on. */
Value orbit_test_step(const OrbitTest *test, const Phase *phase);
/* Writes the stage, and others, for orbits that did not. */
void orbit_test_end(const OrbitTest *test, int stage);
