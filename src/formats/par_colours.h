/* The palette of an entry in a Fractint .par. */
#pragma once

#include "formats/import.h"

/* `colours` is the value of "colors" or "map". The scene's formula and bailout are already set. */
bool par_read_colours(Import *import, Value colours, Value inside, Scene *scene);
