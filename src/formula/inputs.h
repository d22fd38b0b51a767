/* What a formula is told from outside: the names that have a value before it runs. */
#pragma once

#include "formula/functions.h"

typedef struct {
    const FormulaDesc *desc;
    Dag *dag;
    int pixel; /* after the change of plane */
    int julia; /* or NO_NODE */
    int parameters[FORMULA_PARAMETERS];
    int power;
    unsigned parameters_used, functions_used;
    bool uses_power, uses_view;
} Inputs;

Inputs inputs_create(const FormulaDesc *desc, Dag *dag);

/* These give NO_NODE for a name that is not one of theirs. */

/* pi, e and p1 to p5. */
int inputs_common(Inputs *inputs, const char *name);
/* Those, and i and power. */
int inputs_bare(Inputs *inputs, const char *name);
/* Those of inputs_common, and Fractint's that describe the picture. */
int inputs_body(Inputs *inputs, const char *name);

/* A function, or what fn1 to fn4 stand for; NULL if there is none. */
const Function *inputs_function(Inputs *inputs, const char *name);
