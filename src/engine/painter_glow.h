/* Glow: the bright parts of the probe, convolved with a soft disc by FFT. The probe reaches one
 * radius beyond the picture, so no light that wraps round an edge is ever seen. */
#pragma once

#include "backend/paint.h"

typedef struct Glow Glow;

Glow *glow_create(Device *device);
void glow_destroy(Glow *glow);

/* `probe` is a job that can shade the probe, and `radius` is in half-heights. Fills all of `halo`
 * but its strength; the planes last until the next call. */
bool glow_spread(Glow *glow, const PaintJob *probe, double radius, Halo *halo, Error *err);
