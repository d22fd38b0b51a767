/* The one way to iterate a formula in high precision, for reference orbits and the finder alike.
 *
 * A stepper holds one point of an orbit in fixed point, so bits here are those after the point. It
 * picks the fastest arithmetic that suits the orbit: see stepper_arithmetic.h. Steppers share
 * nothing, so each may run on a thread of its own. */
#pragma once

#include "orbit/stepper_arithmetic.h"

#include <float.h>

/* For callers that drop bits as an orbit goes on: a point still has to fill a double. */
#define STEPPER_LEAST_BITS 64

Stepper *stepper_create(const StepperDesc *desc);
void stepper_destroy(Stepper *stepper);

/* Goes to the next point, and keeps at least `bits` of it: up to `most_bits`. */
void stepper_step(Stepper *stepper, long bits);

/* The point, to 53 bits: as round_point gives them, unless the map folds. */
FloatexpComplex stepper_point(const Stepper *stepper);
/* The point's power before the fold, likewise. Only for a map that folds. */
FloatexpParts stepper_power(const Stepper *stepper);
/* The point, each part to within two last places of the precision that `z` has. */
void stepper_get(Stepper *stepper, MpComplex *z);

/* So many steps take well under a millisecond, unless that is only one. */
uint64_t stepper_steps_between_reports(const StepperDesc *desc);

static inline bool has_escaped(FloatexpComplex z, double radius)
{
    /* The first test keeps the second within the range of a double. */
    return z.exponent >= DBL_MAX_EXP / 2 ||
           (z.exponent >= 0 &&
            (z.x * z.x + z.y * z.y) * quick_exp2(2 * z.exponent) > radius * radius);
}
