/* Where the window keeps things, by the XDG rules. The caller frees each path. */
#pragma once

#include "base/error.h"

char *folders_data_path(const char *name);
char *folders_cache_path(const char *name);

/* Makes the folders that lead to `path`. */
bool folders_prepare(const char *path, Error *err);

/* `prefix`, the date and time, and `ending`: a name that sorts by age. */
char *folders_dated_name(const char *prefix, const char *ending);
