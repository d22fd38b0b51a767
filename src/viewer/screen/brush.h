/* Draws the pieces of a mosaic with OpenGL. */
#pragma once

#include "viewer/screen/mosaic.h"

typedef struct {
    unsigned program, vertex_array, vertex_buffer;
} Brush;

bool brush_create(Brush *brush, Error *err);
void brush_destroy(Brush *brush);

/* Fills a rectangle of the mosaic's size, whose lower left pixel is (left, bottom). `textures` has
 * one for each slot. The newest picture is laid over the rest with the given opacity. */
void brush_draw(const Brush *brush, const Mosaic *mosaic, const unsigned *textures, double opacity,
                int left, int bottom);

/* A texture that is filtered smoothly and has no storage yet. */
unsigned texture_create(void);
/* Fills it with RGBA bytes, top row first. NULL takes them from the bound pixel buffer object. */
void texture_fill(unsigned texture, int width, int height, const void *pixels);
void texture_destroy(unsigned texture);
