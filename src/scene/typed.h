/* The settings of a formula that go beyond the tuned ones. */
#pragma once

#include "formula/formula.h"

/* Each is checked text, which this owns, or NULL to leave it to the named formula. */
typedef union {
    struct {
        char *text;  /* takes the named formula's place */
        char *power; /* takes Scene.power's place: any but a whole number from 2 to 8 */
        char *start, *converge, *plane;
        char *parameters[FORMULA_PARAMETERS];
        char *functions[FORMULA_FUNCTIONS];
    };
    char *all[5 + FORMULA_PARAMETERS + FORMULA_FUNCTIONS];
} Typed;

Typed typed_copy(const Typed *typed);
/* Leaves it zeroed. */
void typed_release(Typed *typed);
bool typed_same(const Typed *a, const Typed *b);
