/* The table of named formulas. */
#pragma once

#include "kernel/formula.h"

#include <stdbool.h>

/* The first rows have tuned code of their own. */
#define TUNED_FORMULA_COUNT 4
#define NAMED_PARAMETERS 2
#define USUAL_BAILOUT 256

typedef struct {
    const char *re, *im, *zoom;
    bool mirror;
} Home;

typedef struct {
    const char *name;
    const char *text;
    Home home; /* frames the parameter plane at the usual power */
    /* The tuned code has the powers from 2 to this, and these folds. */
    int max_power;
    Fold re, im;
    /* What it uses where the scene does not say. Each may be NULL. */
    int power;      /* 2 if 0 */
    double bailout; /* USUAL_BAILOUT if 0 */
    const char *start, *converge, *function;
    const char *parameters[NAMED_PARAMETERS];
} NamedFormula;

extern const NamedFormula formulas[];
extern const int formula_count;
