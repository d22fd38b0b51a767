/* Other programs' formulas, as text in our language. */
#pragma once

#include "formats/import.h"

/* A formula in z and c, for either plane. It becomes a bare expression if it can, or else a body,
 * in which `limit` is the bound on |z|^2. */
typedef struct {
    const char *step;  /* the next z, or statements that assign it */
    const char *setup; /* statements that run once z and c are set, or NULL */
    /* Whether to go on. NULL is the test for escape, and one that starts with && adds to that. */
    const char *test;
    /* The test is of the z before the step, and a step that fails it is not taken. */
    bool tests_first;
} Recipe;

/* What the pixel and p1 are to a recipe. */
typedef enum {
    SEEDING_PARAMETER, /* the pixel is c, and p1 is added to the first z */
    SEEDING_JULIA,     /* the pixel is the first z, and p1 is c */
    SEEDING_FREE,      /* the pixel is the first z, and there is no c */
} Seeding;

typedef struct {
    Seeding seeding;
    const char *origin; /* the first z of the parameter plane, in terms of c */
    Value re, im;       /* of p1 */
    double limit;
    const char *escape; /* the test for escape, if it is not |z| < limit */
    int line;
} Orbits;

bool recipe_apply(Import *import, const Recipe *recipe, const Orbits *orbits, Scene *scene);

/* Whether the text spells one of the tuned formulas, which is then taken. */
bool recipe_try_tuned(const char *text, Scene *scene);
/* Takes a bare expression or a hybrid, by its name if it is one of the tuned formulas. */
bool recipe_expression(Import *import, int line, const char *text, Scene *scene);

/* Sets p1 for an `index` of 0. A part that is left out is 0. */
bool recipe_parameter(Import *import, int index, Value re, Value im, Scene *scene);

/* These rewrite an expression, which the caller owns. */

/* What is done to the real or the imaginary part: first an absolute value, then a negation. */
typedef struct {
    bool absolute, negated;
} PartFold;

void expression_fold(char **text, PartFold re, PartFold im);
void expression_raise(char **text, int power);
/* Puts it in brackets, unless it is one name, number, call or bracket. */
void expression_group(char **text);
