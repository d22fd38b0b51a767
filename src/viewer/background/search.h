/* Runs the finder in the background. */
#pragma once

#include "backend/backend.h"
#include "base/future.h"
#include "orbit/finder.h"

typedef enum { SEARCH_MINIBROT, SEARCH_SKEW } SearchKind;

/* Starts zeroed. Read the results only once the future is finished. */
typedef struct {
    Future future;
    SearchKind kind;
    FindDesc desc;
    DeviceDesc device; /* whose threads and GPU a long search may use */
    Scene scene;       /* searched; SEARCH_SKEW leaves its answer here */
    Minibrot found;
} Search;

/* Abandons any earlier search. */
void search_start(Search *search, SearchKind kind, const Scene *scene, FindDesc desc,
                  DeviceDesc device);
void search_release(Search *search);
