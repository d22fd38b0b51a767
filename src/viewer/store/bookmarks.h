/* Bookmarks are scene files in one folder, with no index. Each appears whole, under a name that no
 * other has, so a kill, a full disk, a damaged file or a second window costs no other bookmark. */
#pragma once

#include "scene/scene.h"

typedef struct {
    char *name, *path;
    double saved;  /* seconds since 1970 */
    Scene scene;   /* zeroed if it is damaged */
    char *problem; /* NULL unless it is */
} Bookmark;

typedef struct {
    Bookmark *items; /* newest first */
    int count;
} Bookmarks;

Bookmarks bookmarks_read(void);
void bookmarks_release(Bookmarks *bookmarks);

/* An empty name takes the date and time. */
bool bookmarks_add(const Scene *scene, const char *name, Error *err);
/* Fails if the name is empty or another's. */
bool bookmarks_rename(const char *path, const char *name, Error *err);
bool bookmarks_remove(const char *path, Error *err);
