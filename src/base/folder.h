/* Makes, lists and removes folders, and knows where the user's files belong. */
#pragma once

#include "base/error.h"

typedef enum { FOLDER_ORDINARY, FOLDER_PRIVATE } FolderAccess;

/* Makes a folder unless it is there, behind any links. */
bool folder_make(const char *path, FolderAccess access, Error *err);
/* Makes the folders that lead to `path`, as private ones. */
bool folder_make_parents(const char *path, Error *err);
/* Does nothing unless it is empty. */
void folder_remove(const char *path);

typedef struct {
    char **names; /* in order */
    int count;
} Listing;

/* The names that match a pattern of the shell's kind. "*" matches hidden ones too, and "." and
 * "..". A failure leaves the listing empty, and its message omits the path. */
bool folder_list(const char *path, const char *pattern, Listing *listing, Error *err);
/* The paths of the regular files in a folder and below it, each folder's own files first. Links to
 * folders are followed, but not round a loop. */
Listing folder_files_below(const char *path);
/* Takes over `name`. */
void listing_add(Listing *listing, char *name);
void listing_release(Listing *listing);

/* Where the program keeps `name` for this user, by the XDG rules. The caller frees the path. */
char *folder_data_path(const char *name);
char *folder_cache_path(const char *name);
