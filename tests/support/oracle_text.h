/* The oracle's own reading of a typed formula: it walks the text's tree in MPFR, with real jumps
 * and no simplification. It shares nothing with src/formula, and takes only text that is right.
 * It knows nothing of the screen, of signed zeros, or of a body that overflows. */
#pragma once

#include "scene/scene.h"
#include "support/big_complex.h"

typedef struct TextOrbit TextOrbit;

/* Starts the orbit of a point, in the precision that the point has. */
TextOrbit *text_orbit_start(const Scene *scene, const mpfr_t re, const mpfr_t im);
/* Whether the orbit goes on after this step. */
bool text_orbit_step(TextOrbit *orbit);
const Big *text_orbit_z(TextOrbit *orbit);
void text_orbit_end(TextOrbit *orbit);
