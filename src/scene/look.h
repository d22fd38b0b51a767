/* How a scene is coloured. Plain data: it is copied by assignment. */
#pragma once

#include "scene/palette.h"

typedef struct {
    Palette palette;
} Look;
