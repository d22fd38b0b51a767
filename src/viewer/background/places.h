/* The bookmarks, the presets and the named formulas, with thumbnails. Those are rendered in the
 * background when first wanted, and kept in the cache folder under a name that is made from the
 * scene. */
#pragma once

#include "viewer/background/exports.h"

/* Larger than the panel shows them, to stay sharp on a dense screen. */
#define THUMBNAIL_WIDTH 240
#define THUMBNAIL_HEIGHT 150

typedef struct {
    char *title;
    char *note;  /* a description, or what is wrong with it */
    char *path;  /* of a bookmark's file; NULL for the rest */
    Scene scene; /* zeroed if it is damaged */
    char *thumbnail_path;
    unsigned texture; /* 0 until the thumbnail is loaded */
    bool attempted;
} Place;

/* Starts zeroed. */
typedef struct {
    Place *items; /* bookmarks, then presets, then named formulas */
    int count, bookmark_count, first_formula;
    bool current; /* clear it to have them read again */
    Exports renders;
} Places;

void places_refresh(Places *places);
void places_release(Places *places);
/* Deletes a bookmark and its thumbnail. */
bool places_remove(Places *places, const Place *place, Error *err);

/* Loads the thumbnail, or sets about rendering it. Call it each time the place is drawn without
 * one. True if it is there now. */
bool places_want_thumbnail(Places *places, Place *place, const DeviceDesc *device);
/* True when a rendering has ended, so that the places should be drawn again. */
bool places_collect(Places *places);
