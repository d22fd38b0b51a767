/* The table of formulas. */
#pragma once

#include "kernel/formula.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    int max_power; /* the least is 2 */
    Fold re, im;
    const char *home_re, *home_im, *home_zoom; /* frames the parameter plane at power 2 */
    bool home_mirror;
} NamedFormula;

extern const NamedFormula formulas[];
extern const int formula_count;
