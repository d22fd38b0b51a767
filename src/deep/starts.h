/* The critical points of a formula's first step, as text for the `start` setting. */
#pragma once

#include "scene/scene.h"

#define MOST_STARTS 4

/* Starts zeroed. */
typedef struct {
    char *texts[MOST_STARTS];  /* exact, such as "sqrt(1/3)" or "-c/2"; or else to 100 places */
    char *labels[MOST_STARTS]; /* the same, but with long decimals cut short */
    int count;
} Starts;

/* The simplest of those near 0 that are constant, or a constant times a simple function of c. A
 * body, or a formula that keeps more than z, has none. It may take some tenths of a second. */
Starts starts_find(const Scene *scene);
void starts_release(Starts *starts);
