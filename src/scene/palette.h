/* A ring of colours, interpolated in OKLab. */
#pragma once

#include <stdint.h>

#define PALETTE_MAX_STOPS 1024

typedef struct {
    float position; /* in [0, 1), never below the previous stop's */
    uint8_t rgb[3]; /* sRGB */
} PaletteStop;

typedef struct {
    int stop_count; /* at least 1 */
    PaletteStop stops[PALETTE_MAX_STOPS];
} Palette;
