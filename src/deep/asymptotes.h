/* An asymptotic value is to the exponential what a critical value is to a power: a whole region of
 * the plane is crowded in beside it. So it has a reference orbit too, to which samples return. */
#pragma once

#include "deep/recurrence.h"

#define MOST_ASYMPTOTES 2

/* The new z as a sum, of which the rest is worked out without cancelling while it is small. */
typedef struct {
    Expr value; /* of the pixel alone */
    Expr rest;
} Asymptote;

/* Of a step of a formula with one state. Returns how many there are. */
int asymptotes_of(ExprPool *pool, Expr next, Asymptote *found);
