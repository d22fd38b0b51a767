/* Opens whatever holds a location: a scene file, a Kalles Fraktaler, Fraktaler 3, XaoS or Fractint
 * file, or a PNG or EXR with one of them inside. The content decides which, not the name. */
#pragma once

#include "formats/notes.h"
#include "scene/scene.h"

/* On success `scene`, which may be zeroed, is replaced by the file's settings over the defaults. On
 * failure it is unchanged, and the message starts with the path. `entry` chooses among the entries
 * of a file that has several; it may be NULL, and files without entries ignore it. */
bool open_scene_file(const char *path, const char *entry, Scene *scene, Notes *notes, Error *err);

/* The same for pasted text. Messages call it `name`. */
bool open_scene_text(const char *name, const char *text, const char *entry, Scene *scene,
                     Notes *notes, Error *err);
