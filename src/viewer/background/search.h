/* Runs the finder in the background. */
#pragma once

#include "backend/backend.h"
#include "base/future.h"
#include "orbit/finder.h"

/* A minibrot is flown to at once, and a target is only offered. */
typedef enum { SEARCH_MINIBROT, SEARCH_TARGET, SEARCH_SKEW } SearchKind;

/* Starts zeroed. Read the results only once the future is finished. */
typedef struct {
    Future future;
    SearchKind kind;
    FindDesc desc;
    DeviceDesc device; /* whose threads and GPU a long search may use */
    Scene scene;       /* searched; SEARCH_SKEW leaves its answer here */
    Minibrot found;
    bool offered; /* set it to have the user choose a depth for the target */
} Search;

/* Abandons any earlier search. */
void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc,
                  DeviceDesc device);
void search_release(Search *search);

/* Whether a target is on offer that belongs to this scene's fractal. */
bool search_offers(const Search *search, const Scene *scene);
/* The view that lies `depth` of the way down to the target. The caller releases it. */
Scene search_goal(const Search *search, double depth);
