/* The layouts in which a picture leaves the engine. Rows are packed, top row first. */
#pragma once

#include "kernel/portable.h"

typedef enum {
    PIXELS_RGBA8,  /* sRGB, dithered, alpha 255 */
    PIXELS_RGB16,  /* sRGB, in the host's byte order */
    PIXELS_LINEAR, /* three floats of linear light */
} PixelFormat;

KERNEL_FN size_t pixel_bytes(PixelFormat format)
{
    if (format == PIXELS_RGBA8)
        return 4;
    return 3 * (format == PIXELS_RGB16 ? sizeof(uint16_t) : sizeof(float));
}
