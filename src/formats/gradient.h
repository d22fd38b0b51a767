/* Other programs' gradients, as palettes. They blend along other curves, and not in OKLab, so a
 * palette that looks the same needs stops between theirs. */
#pragma once

#include "scene/palette.h"

/* Both are numbered as in a GIMP gradient, which has every kind. */
typedef enum { EASE_LINEAR, EASE_POWER, EASE_SINE, EASE_DOME, EASE_BOWL, EASE_STEP } Ease;
typedef enum { BLEND_RGB, BLEND_HUE_UP, BLEND_HUE_DOWN } Blend;

typedef struct {
    double start;          /* in [0, 1]. It ends where the next one round the ring starts */
    double middle;         /* the share of the way at which the colour is half changed */
    double from[3], to[3]; /* sRGB, from 0 to 1 */
    Ease ease;             /* not EASE_STEP: that is two segments */
    Blend blend;
} Segment;

/* Takes at least one segment, in order. */
void gradient_to_palette(const Segment *segments, int count, Palette *palette);

/* The same for a ring of colours in order, each blended in sRGB into the next. */
void gradient_from_keys(const PaletteStop *keys, int count, Ease ease, Palette *palette);

/* Spreads colours evenly round the ring. */
void gradient_space_evenly(PaletteStop *keys, int count);

/* For a table of colours that has no blending of its own. Thins it out if it is too long. */
void gradient_from_table(const PaletteStop *table, int count, Palette *palette);
