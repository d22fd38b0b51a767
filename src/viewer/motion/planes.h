/* Crossing between the parameter plane and its Julia sets. The caller releases each result. */
#pragma once

#include "scene/view.h"

/* The Julia set of exactly the point at `at`. From a shallow view it is framed whole. From a deep
 * one it is framed round 0, where the structure that tells it from its neighbours lies. */
Scene planes_julia_of(const Scene *parameter_plane, Offset at);

/* The parameter plane of a Julia set: whole, or round the parameter if that has many digits, at
 * the depth that matches the Julia set's. */
Scene planes_parameter_of(const Scene *julia);

/* Where a Julia set's parameter lies on the screen of a parameter plane. */
Offset planes_locate(const Scene *parameter_plane, const Scene *julia);
