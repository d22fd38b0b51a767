/* Finds and opens files to read. */
#pragma once

#include "base/error.h"

#include <stdio.h>

/* These follow symbolic links. */
bool infile_exists(const char *path);
bool infile_is_regular(const char *path);
bool infile_is_folder(const char *path);
bool infile_is_empty(const char *path);
/* When it was last written, in seconds since 1970, or 0 if that is not known. */
double infile_modified(const char *path);

/* A pipe or a device can keep its reader waiting for ever, so it is refused unless `may_wait`.
 * Messages omit the path. */
FILE *infile_open(const char *path, bool may_wait, Error *err);

/* The path of what `folder` holds under `name`, as spelled or else in another letter case. NULL if
 * there is nothing. The caller frees it. */
char *infile_find(const char *folder, const char *name);
