/* XaoS's formulas: those that are built in, and its language for the user's. */
#pragma once

#include "formats/recipe.h"

typedef struct {
    const char *name;
    Recipe recipe;
    const char *view[4]; /* that choosing it sets: the centre, the width and the height */
    const char *origin;  /* the first z of the parameter plane */
    const char *seed[2]; /* of its Julia set; NULL is 0 */
    bool opens_as_julia;
} XaosFormula;

/* NULL if there is no such formula. The one called "user" has no recipe. */
const XaosFormula *xaos_formula_find(const char *name);

/* A user's formula as a bare expression, which the caller frees. NULL on failure. */
char *xaos_expression(Import *import, Value value);
