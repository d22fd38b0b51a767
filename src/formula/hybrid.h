/* A formula's text as a list of steps, for editing. A body is one step. */
#pragma once

#include "formula/formula.h"

/* Starts zeroed. */
typedef struct {
    char *steps[FORMULA_MAX_PHASES];
    int count;
} Hybrid;

/* Any text gives at least one step. What is past the most steps stays in the last. */
Hybrid hybrid_split(const char *text);
void hybrid_release(Hybrid *hybrid);
/* The caller frees it. */
char *hybrid_join(const Hybrid *hybrid);

/* Puts a copy of `text` before step `index`. There must be room. */
void hybrid_insert(Hybrid *hybrid, int index, const char *text);
void hybrid_remove(Hybrid *hybrid, int index);
