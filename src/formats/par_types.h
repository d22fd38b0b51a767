/* Fractint's built-in types that escape or converge. Their params, taken in pairs, are p1 to p3. */
#pragma once

#include "formats/recipe.h"

typedef enum {
    /* Under inside=bof60 or bof61 it starts at p1, a step earlier, as in the book they cite. */
    TYPE_BOOK_START = 1,
    TYPE_NO_INITORBIT = 2,
    TYPE_NO_INVERT = 4,
    TYPE_BASINS = 8, /* it is coloured by the root that is reached */
    /* Orbits also end at the cycle that the orbit of 0 settles on. */
    TYPE_MAGNET_1 = 16,
    TYPE_MAGNET_2 = 32,
} TypeTraits;

typedef struct {
    const char *name;
    Seeding seeding;
    Recipe recipe;
    double limit;        /* on |z|^2, unless the entry gives one */
    const char *corners; /* of an entry without a frame */
    const char *params;  /* of one without any; NULL is zeros */
    const char *origin;  /* NULL is c */
    unsigned traits;
    /* A row may hold only up to a release, or for some values of fn1. */
    int last_release;
    const char *functions;
} ParType;

/* NULL if there is no such type. `function` is the entry's fn1. */
const ParType *par_type_find(const char *name, const char *function, int release);

/* The type's test for a Julia set's c, which the caller frees. NULL if it is just its recipe's. */
char *par_type_test(const ParType *type, double re, double im);
