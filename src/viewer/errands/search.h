/* Runs the finder in the background. */
#pragma once

#include "orbit/finder.h"
#include "viewer/errands/errand.h"

typedef enum { SEARCH_MINIBROT, SEARCH_SKEW } SearchKind;

/* Starts zeroed. Read the results only once the errand has been collected. */
typedef struct {
    Errand errand;
    SearchKind kind;
    FindDesc desc;
    Scene scene; /* searched; SEARCH_SKEW leaves its answer here */
    Minibrot found;
} Search;

/* Abandons any earlier search. */
void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc);
void search_release(Search *search);
