/* The actions that keep a view: as a picture, a bookmark, a saved look or on the clipboard. */
#pragma once

#include "viewer/state.h"

/* Returns whether the action was one of those. */
bool apply_keeping(Viewer *viewer, const Action *action);
