/* As orbit/finder.h, for any scene: a tuned one is passed on. */
#pragma once

#include "orbit/finder.h"

/* A typed formula has to have one state, and to start from a critical point. */
bool any_finder_minibrot(const Scene *scene, const FindDesc *desc, const Monitor *monitor,
                         Minibrot *found, Error *err);
bool any_finder_unskew(Scene *scene, const Monitor *monitor, Error *err);
