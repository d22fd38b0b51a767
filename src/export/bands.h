/* Draws a picture of any size a band at a time, so that the engine's memory stays bounded. */
#pragma once

#include "engine/engine.h"

/* Called when the engine holds the finished band. */
typedef bool BandTaker(void *context, int top, int rows, Error *err);

typedef struct {
    Engine *engine;
    const Scene *scene;
    int rows; /* from bands_height */
    BandTaker *take;
    void *context;
    const Monitor *monitor; /* hears the progress of the whole picture */
} BandsDesc;

/* The height of a band of at most about `pixels`, in rows that join without a seam. */
int bands_height(const Scene *scene, size_t pixels);

bool bands_draw(const BandsDesc *desc, Error *err);
