#include "scene/formulas.h"

#include "base/memory.h"

const NamedFormula formulas[] = {
    {"mandelbrot", 8, FOLD_KEEP, FOLD_KEEP, "-0.75", "0", "1.5", false},
    /* (|x| + i|y|)^2 is z^2 with the absolute value of its imaginary part. */
    {"burning-ship", 2, FOLD_KEEP, FOLD_ABS, "-0.45", "-0.6", "1.5", true},
    {"tricorn", 2, FOLD_KEEP, FOLD_NEGATE, "-0.5", "0", "1", false},
    {"celtic", 2, FOLD_ABS, FOLD_KEEP, "-0.75", "0", "1", false},
};

const int formula_count = (int)COUNT_OF(formulas);
