#include "orbit/stall.h"

/* A view's orbits may always have so many steps, which take at most a few seconds... */
#define LOG2_FREE_STEPS 22
/* ...or fewer, if it has more bits than this. A product's time goes as about this power of them. */
#define CHEAP_BITS 4096
#define PRODUCT_EXPONENT 1.6
/* While it creeps, the derivative grows at most as the cube of the steps: by 3 bits a doubling. */
#define STALLED_BITS 4
/* The factor by which a scout goes further than the orbit has. */
#define SCOUT_LEAD 8
/* Only a neighbour this many bits nearer than any seen so far may end the scout's orbit. */
#define SCOUT_SPARE_BITS 100

uint32_t stall_free_steps(const Reference *reference)
{
    double log2_cost = PRODUCT_EXPONENT * log2((double)reference_bits(reference) / CHEAP_BITS);
    return 1U << (LOG2_FREE_STEPS - (int)ceil(larger(log2_cost, 0)));
}

static bool has_ended_by(const Reference *reference, uint64_t step)
{
    return reference_orbit(reference).ended && reference_steps(reference) <= step;
}

static bool is_stalled(const Reference *reference, uint64_t step)
{
    return !has_ended_by(reference, step) &&
           reference_peak_gain(reference, step) <
               reference_peak_gain(reference, step / 2) + STALLED_BITS;
}

/* The scout needs few digits, however deep the view: its derivative is small. */
static bool send_scout(Stall *stall, const StallDesc *desc, uint64_t from, const Monitor *monitor,
                       Error *err)
{
    double radius = -2 * reference_peak_gain(desc->growth.reference, from) - SCOUT_SPARE_BITS;
    Reference *scout = desc->make_scout(desc->context, larger(radius, desc->radius));
    bool ok = true;
    bool stalled = true;
    uint64_t step = from;
    while (ok && stalled && step < SCOUT_LEAD * from && step < desc->most) {
        step *= 2;
        ok = reference_extend(scout, step < desc->most ? step : desc->most,
                              larger(radius, desc->growth.reach), monitor, err);
        stalled = is_stalled(scout, step);
    }
    reference_destroy(scout);
    if (ok)
        *stall = stalled ? (Stall){.endless = from} : (Stall){.over_by = step};
    return ok;
}

bool stall_extend(Stall *stall, const StallDesc *desc, uint64_t length, const Monitor *monitor,
                  Error *err)
{
    const Reference *reference = desc->growth.reference;
    for (uint64_t step = desc->free_steps; step < length && !stall->endless; step *= 2) {
        if (!orbit_grow(&desc->growth, step, monitor, err))
            return false;
        if (step >= stall->over_by && is_stalled(reference, step) &&
            !send_scout(stall, desc, step, monitor, err))
            return false;
    }
    if (stall->endless && stall->endless < length)
        length = stall->endless;
    return orbit_grow(&desc->growth, length, monitor, err);
}
