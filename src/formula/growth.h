/* What a formula does far from 0, which a smooth count needs to know. */
#pragma once

#include "formula/formula.h"

/* See Phase.degree. Leading terms are taken not to cancel. */
double growth_degree(const Formula *formula, const Phase *phase);
/* See Formula.own_radius. */
double growth_own_radius(const Formula *formula);
