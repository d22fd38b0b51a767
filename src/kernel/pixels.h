/* The layouts in which a picture leaves the engine. Rows are packed, top row first. */
#pragma once

typedef enum {
    PIXELS_RGBA8,  /* sRGB, dithered, alpha 255 */
    PIXELS_RGB16,  /* sRGB, in the host's byte order */
    PIXELS_LINEAR, /* three floats of linear light */
} PixelFormat;
