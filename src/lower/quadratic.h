/* Every quadratic polynomial is z^2 + c after a change of scale and origin, so the Mandelbrot set's
 * cardioid and largest bulb prove many samples inside at once: of c z (1 - z) as of z^2 + c. */
#pragma once

#include "lower/orbit_code.h"

/* In STAGE_START: a boolean that holds only if |z| is sure to stay within the radius. It is the
 * constant false for other formulas. */
Value quadratic_stays(const OrbitCode *orbit, double radius);
