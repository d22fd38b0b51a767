/* Edits to a palette's stops. Each keeps them in order, and returns the index of the stop. */
#pragma once

#include "scene/palette.h"

/* With the colour that is there already. A full palette gets none, and its last is returned. */
int gradient_add(Palette *palette, double position);
int gradient_move(Palette *palette, int stop, double position);
/* The last stop stays. Returns a neighbour. */
int gradient_remove(Palette *palette, int stop);
int gradient_nearest(const Palette *palette, double position);
