/* The page of bookmarks and presets. */
#pragma once

#include "viewer/panel/model.h"

/* What has been typed. Each may be NULL. */
typedef struct {
    char *name;     /* for the next bookmark */
    char *new_name; /* for the one that is being renamed */
} PlacesForm;

void page_places(const PanelContext *context, PlacesForm *form);
/* Some of the places, as thumbnails. Returns the one that was clicked, or -1. Only bookmarks need
 * the form. */
int place_tiles(const PanelContext *context, PlacesForm *form, int first, int end);
