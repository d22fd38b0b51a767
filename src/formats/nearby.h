/* Where to look for the files that a location names. */
#pragma once

#include "base/folder.h"
#include "formats/source.h"

/* The source's own folder, and then any below or beside it with one of the names in `kinds`, which
 * ends with NULL. None for pasted text. */
Listing nearby_folders(const Source *source, const char *const *kinds);

/* The file's name alone, since any folder in it was on another machine, with `ending` if it has
 * none. The caller frees it. */
char *nearby_file_name(const char *written, const char *ending);
