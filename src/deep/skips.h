/* The BLAs of a typed formula's orbit. Each step has a rank, which is highest where the step is
 * least linear, and a BLA covers what lies between two steps that outrank all of it. So a sample
 * goes from one step that it has to take exactly to the next. */
#pragma once

#include "deep/orbits.h"

#define MOST_SKIPS_AT_A_POINT 31

/* The BLAs that begin at one point come shortest first. */
typedef void SkipSink(void *context, uint32_t start, uint32_t length, const LinearMap *map);

bool skips_of_orbit(const Orbits *orbits, const DeepOrbit *orbit, SkipSink *sink, void *context,
                    const Monitor *monitor, Error *err);
