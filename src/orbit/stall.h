/* Under the automatic limit, keeps an orbit that leads nowhere from taking time. Beside
 * a parabolic point an orbit stalls: its derivative all but stops growing, so the samples neither
 * part nor escape. It is then kept only if a copy that stores nothing finds that the stall ends. */
#pragma once

#include "orbit/tail.h"

/* Makes a forgetful copy of the orbit, for views down to this radius. */
typedef Reference *ScoutMaker(const void *context, double radius);

typedef struct {
    OrbitGrowth growth;
    double radius;       /* of the view */
    uint64_t most;       /* the steps that it could be given */
    uint32_t free_steps; /* that it may have whether or not it stalls: a power of two */
    ScoutMaker *make_scout;
    const void *context;
} StallDesc;

/* What is known of one orbit. Starts zeroed. */
typedef struct {
    uint64_t over_by; /* the last stall that was looked into has ended by this step */
    uint64_t endless; /* unless 0, the step beyond which the orbit is not worth having */
} Stall;

/* For all the orbits of a view together. */
uint32_t stall_free_steps(const Reference *reference);

/* As orbit_grow, but it goes no further than `stall->endless`. */
bool stall_extend(Stall *stall, const StallDesc *desc, uint64_t length, const Monitor *monitor,
                  Error *err);
