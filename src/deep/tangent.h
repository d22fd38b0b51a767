/* One pixel's orbit in long arithmetic, with the derivatives of its state by the pixel. */
#pragma once

#include "deep/long_values.h"
#include "deep/model.h"
#include "orbit/tangent_orbit.h"

typedef struct {
    const Model *model;
    LongValues *values;
    uint64_t count; /* of steps */
    int settled;    /* the phases that have been taken since the pixel was set */
} Tangent;

void tangent_init(Tangent *tangent, const Model *model, mpfr_prec_t precision);
void tangent_clear(Tangent *tangent);

/* Moves the pixel, and leaves the state alone. */
void tangent_set_pixel(Tangent *tangent, const MpComplex *pixel);
void tangent_start(Tangent *tangent, const MpComplex *pixel);
/* Returns whether the orbit goes on. */
bool tangent_step(Tangent *tangent);

/* z, or its derivative by the pixel's real (SHIFT_RIGHT) or imaginary part. */
MpComplex *tangent_z(Tangent *tangent, Shift shift);
/* The same of the pixel's first z. */
MpComplex *tangent_first_z(Tangent *tangent, Shift shift);
/* Of z by the pixel. */
Jacobian tangent_jacobian(Tangent *tangent);

/* Of the step that is next, for a formula with one state: log2 of how much it magnifies, and of how
 * far z can move before that changes by as much as itself. */
typedef struct {
    double gain, range;
} LocalShape;

LocalShape tangent_shape(Tangent *tangent);
