/* Imports the colours of a .kfp, .map, .ugr, .ggr or .gpl file. The content decides which. */
#pragma once

#include "base/error.h"
#include "formats/notes.h"
#include "scene/palette.h"

#include <stdbool.h>

/* Whether `path` ends as a palette file does, in any letter case. */
bool palette_file_named(const char *path);

/* On failure `palette` is unchanged, and the message starts with the path. `entry` chooses among
 * the gradients of a .ugr; it may be NULL, and other files ignore it. */
bool palette_file_open(const char *path, const char *entry, Palette *palette, Notes *notes,
                       Error *err);

/* The same for pasted text. Messages call it `name`. */
bool palette_text_open(const char *name, const char *text, const char *entry, Palette *palette,
                       Notes *notes, Error *err);
