#include "engine/atlas_size.h"

#include "kernel/stages.h"
#include "kernel/walk/map.h"

/* Fewer samples would not make up for the cells. */
#define LEAST_SAMPLES 30000
#define SAMPLES_A_RING 4000 /* at the second power; the cost of a cell grows with the power */
#define LEAST_RINGS 12
#define MOST_HALVINGS 16 /* of z. A ring is a halving of its power */
#define MOST_RINGS 56    /* a plain float has room for no smaller cells */
#define MOST_DC 0x1p-19  /* a wider choice of c spoils a cell too soon */

/* Some points near the critical value show how long strays will wander. */
#define SCOUTS 16
#define SCOUT_OFFSET 0x1p-7
#define SCOUT_MOST_STEPS 1024
#define LEAST_MEAN_STEPS 256

static bool strays_wander_long(const Job *job)
{
    const Pair c = pair(job->table.c_x, job->table.c_y);
    Pair scouts[SCOUTS];
    for (int i = 0; i < SCOUTS; i++) {
        double angle = 2 * M_PI * i / SCOUTS;
        scouts[i] = pair_scale_add(pair(cos(angle), sin(angle)), SCOUT_OFFSET * exp2(-i), c);
    }
    int steps = 0;
    int left = SCOUTS;
    for (int age = 0; age < SCOUT_MOST_STEPS && left > 0; age++, steps += left) {
        for (int i = left - 1; i >= 0; i--) {
            scouts[i] = map_step(job->map, SHAPE_POWER, scouts[i], c);
            if (pair_norm(scouts[i]) > 4)
                scouts[i] = scouts[--left];
        }
    }
    return steps >= SCOUTS * LEAST_MEAN_STEPS;
}

uint32_t atlas_rings_for(const Job *job)
{
    double samples = (double)job->lattice.width * job->lattice.height;
    bool wide = !job->julia && ldexp(job_radius(job), job->exponent) > MOST_DC;
    if (samples < LEAST_SAMPLES || wide || !job_has_stage(job, STAGE_PATCHES) ||
        !strays_wander_long(job))
        return 0;
    return (uint32_t)fmin(LEAST_RINGS + samples / SAMPLES_A_RING / (job->map.power - 1),
                          fmin(MOST_HALVINGS * job->map.power, MOST_RINGS));
}
