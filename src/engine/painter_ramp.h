/* The mappings: where in the palette each count falls, given the counts in view. */
#pragma once

#include "kernel/ramp.h"
#include "scene/look.h"

#define RAMP_PIECES (2 * RAMP_SIDE)

/* Fills RAMP_PIECES pieces from the probe's counts, in rising order. Returns their base. The ramp
 * is flat where no count can fall with this iteration limit. */
Count ramp_build(const Look *look, const Count *sorted, int count, uint64_t limit,
                 RampPiece *pieces);
