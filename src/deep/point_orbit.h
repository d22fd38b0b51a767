/* The first steps of one point under any formula, in the digits that the view needs. */
#pragma once

#include "orbit/finder.h"
#include "orbit/mp_complex.h"

/* As finder_orbit, which it calls for a tuned scene. */
int point_orbit(const Scene *scene, Offset at, const Monitor *monitor, OrbitPoint *points,
                int capacity);

/* These replace a point of the scene, and return false if the result is no scene's coordinate. */

/* By what its `plane` setting makes of it. */
bool point_through_plane(const Scene *scene, MpComplex *point);
/* By its z after one step of each phase. */
bool point_after_round(const Scene *scene, MpComplex *point);
