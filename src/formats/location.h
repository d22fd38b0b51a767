/* Saves a scene without a picture: as .toml, or for other programs as .kfr or .f3.toml. */
#pragma once

#include "scene/scene.h"

/* Whether `path` has one of those endings, in any letter case. */
bool location_file_named(const char *path);

/* Whether the format of `path` has no automatic limit. If so, and the scene's limit is automatic,
 * the caller must put a number in its place before writing. */
bool location_needs_limit(const char *path);

/* Fails with ERROR_INPUT if the format cannot hold the scene, as neither foreign one can a Julia
 * set. It is quick, so call it before working out a limit. */
bool location_check(const char *path, const Scene *scene, Error *err);

/* Checks, then writes. A failure leaves an existing file as it was. */
bool location_write(const char *path, const Scene *scene, Error *err);
