/* Formulas that draw nothing, such as c*z*(1-z) from a start of 0. */
#pragma once

#include "formula/formula.h"

/* Whether every pixel has the same orbit, as double arithmetic tells. In doubt, it is false. */
bool formula_is_blank(const Formula *formula);
