/* Seeded random dives to the middle depths, where orbits are long, and a witness for them that is
 * quick enough for thousands of pixels: plain iteration in long doubles. */
#pragma once

#include "support/harness.h"

#include "kernel/field.h"

#include <complex.h>

typedef struct {
    int power;
    bool julia, ship;
    double zoom; /* up to 1e11, or long doubles could not judge */
    int width, height, limit;
    /* descent_choose sets these. */
    long double complex centre, parameter;
} Descent;

void descent_choose(Descent *descent, unsigned seed);
Scene descent_scene(const Descent *descent);

#define NO_TOLERANCE (-1.0) /* where a pixel is inside, or very near the boundary */

typedef struct {
    double count; /* infinite if it does not escape */
    double tolerance;
} Witness;

Witness descent_witness(const Descent *descent, int column, int row);
