/* A slow, independent witness: plain MPFR iteration of single points, as the definitions state it.
 */
#pragma once

#include "engine/sampler.h"
#include "scene/view.h"

/* The smooth count of the point at (x, y), in pixels from the picture's top left corner. Infinity
 * if it has not escaped within scene->iterations. Unless the scene is tuned, it is n - 0.5 for an
 * orbit that ends at step n. */
double oracle_count(const Scene *scene, double x, double y);
/* Whether a typed formula's count is the same all round a point, as far as exactness reaches. */
bool oracle_is_steady(const Scene *scene, double x, double y);
/* A Detail's `away` for a typed formula, from differences. NaN where the count changes. */
Offset oracle_away(const Scene *scene, double x, double y);

/* Moves the centre to a nearby point whose orbit lands on a fixed point after `steps`. If that
 * point repels, there is detail round the centre at every depth. */
void oracle_centre_on_boundary(Scene *scene, int steps);

typedef struct {
    int judged;    /* pixels far enough from the boundary to have a tolerance */
    int wrong;     /* of those */
    int escaped;   /* of those */
    double spread; /* of their counts */
} Verdict;

typedef struct OracleSamples OracleSamples;

/* Computes `count` pixels of the scene, scattered over it, with their tolerances. */
OracleSamples *oracle_sample(const Scene *scene, int count);
/* A byte for each pixel of the picture, which is 1 at those. The caller frees it. */
uint8_t *oracle_marks(const OracleSamples *samples, const Scene *scene);
/* Compares a whole picture's counts with them, and prints each that is wrong. */
Verdict oracle_judge(const OracleSamples *samples, const Count *counts);
