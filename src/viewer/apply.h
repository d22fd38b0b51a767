/* Here actions, and the results of background work, change the window's state. */
#pragma once

#include "viewer/state.h"

/* Applies those that wait, in order. */
void apply_actions(Viewer *viewer);
/* Takes what background work has finished. */
void apply_results(Viewer *viewer);
