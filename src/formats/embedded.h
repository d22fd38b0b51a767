/* Finds the location that a picture carries as text. */
#pragma once

#include "base/error.h"

/* The name of the PNG text chunk, and of the EXR attribute, that holds our own scene. */
#define EMBEDDED_SCENE_KEY "fatou"

/* The caller frees the text. A picture that has none is an error. Messages omit the path. */
char *png_embedded_text(const char *path, Error *err);
char *exr_embedded_text(const char *path, Error *err);
