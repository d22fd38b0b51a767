/* Settings under which a formula with a blank parameter plane has a picture. */
#pragma once

#include "deep/starts.h"

/* Starts zeroed. Either may be NULL, for a setting that can stay as it is. */
typedef struct {
    char *start, *converge;
} Remedy;

/* Whether every pixel of its parameter plane has the same orbit, whichever plane it shows. */
bool remedy_is_needed(const Scene *scene);
/* The first of its `starts` that is not blank, or else c. There is none for a body. */
Remedy remedy_find(const Scene *scene, const Starts *starts);
void remedy_release(Remedy *remedy);
