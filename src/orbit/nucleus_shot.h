/* Finds a nucleus of long period by multiple shooting. The orbit of the first guess gives the
 * pieces their starts, and Newton's method then moves those and c together. */
#pragma once

#include "orbit/crew.h"
#include "orbit/nucleus.h"

/* As nucleus_refine, to which it leaves whatever shooting cannot do. The crew may be NULL; it makes
 * no difference to the size, nor to c but in the last of its NUCLEUS_SPARE_BITS. */
NucleusResult nucleus_find(Nucleus *nucleus, Map map, double log2_reach, Crew *crew,
                           const Monitor *monitor, Error *err);
