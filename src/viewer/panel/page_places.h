/* The page of bookmarks and presets. */
#pragma once

#include "viewer/panel/model.h"

/* `*name` is what has been typed for the next bookmark, or NULL. */
void page_places(const PanelContext *context, char **name);
/* Some of the places, as thumbnails. Returns the one that was clicked, or -1. */
int place_tiles(const PanelContext *context, int first, int end);
