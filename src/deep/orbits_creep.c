/* As orbit/creep.h, from the gains of the steps alone. */
#include "deep/orbits.h"

/* A first step that gains less than this sets out from a critical point. */
#define CRITICAL_GAIN 0x1p-40
/* If its weakest step so far takes the derivative this low, an orbit is in the middle of a basin.
 */
#define CAPTURED_BITS 3
/* Creeping, it would take a trillion steps to lose more. */
#define MOST_CREEP 40

static double creep_of(const DeepOrbit *orbit)
{
    uint32_t length = orbit->length < SURE_LENGTH ? orbit->length : SURE_LENGTH;
    double lost = 0;
    double most = 0;
    double before_weakest = 0;
    float weakest = INFINITY;
    for (uint32_t n = orbit->points[0].gains.most < CRITICAL_GAIN; n < length; n++) {
        float gain = orbit->points[n].gains.most;
        lost -= log2((double)gain);
        if (gain < weakest) {
            weakest = gain;
            before_weakest = most;
            if (lost > CAPTURED_BITS)
                break;
        }
        most = larger(most, lost);
    }
    /* The samples that follow it into a cycle have no count. */
    bool cycles = orbit->end == END_CYCLE && orbit->length <= SURE_LENGTH;
    return cycles || most > MOST_CREEP ? before_weakest : most;
}

double orbits_creep(const Orbits *orbits)
{
    double creep = 0;
    for (int i = 0; i < orbits->count && orbits->model->linearised; i++)
        creep = larger(creep, creep_of(&orbits->orbits[i]));
    return creep;
}
