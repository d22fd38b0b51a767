/* Runs the intermediate form as its header describes it, in doubles. */
#pragma once

#include "formula/numeric.h"

/* z after `steps`, or after the step at which the formula's own test first fails. `taken`, unless
 * it is NULL, gets the number of steps. */
Numeric graph_orbit(const Formula *formula, Numeric pixel, int steps, int *taken);
