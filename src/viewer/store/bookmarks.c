#include "viewer/store/bookmarks.h"

#include "base/memory.h"
#include "base/outfile.h"
#include "base/path.h"
#include "formats/open.h"
#include "formats/scene_toml.h"
#include "viewer/store/folders.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "bookmarks"
#define ENDING ".toml"

static int is_bookmark(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && path_ends_with(entry->d_name, ENDING);
}

static Bookmark read_one(const char *folder, const char *file)
{
    Bookmark bookmark = {
        .name = text_format("%.*s", (int)(strlen(file) - strlen(ENDING)), file),
        .path = text_format("%s/%s", folder, file),
    };
    struct stat status;
    if (stat(bookmark.path, &status) == 0)
        bookmark.saved = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
    Notes notes = {0};
    Error err = {0};
    if (!open_scene_file(bookmark.path, NULL, &bookmark.scene, &notes, &err))
        bookmark.problem = text_copy(err.message);
    notes_release(&notes);
    return bookmark;
}

static int newest_first(const void *left, const void *right)
{
    const Bookmark *a = left, *b = right;
    return (a->saved < b->saved) - (a->saved > b->saved);
}

Bookmarks bookmarks_read(void)
{
    char *folder = folders_data_path(FOLDER);
    struct dirent **entries = NULL;
    Bookmarks bookmarks = {.count = scandir(folder, &entries, is_bookmark, alphasort)};
    if (bookmarks.count < 0)
        bookmarks.count = 0;
    bookmarks.items = memory_zeroed((size_t)bookmarks.count + 1, sizeof(Bookmark));
    for (int i = 0; i < bookmarks.count; i++) {
        bookmarks.items[i] = read_one(folder, entries[i]->d_name);
        free(entries[i]);
    }
    qsort(bookmarks.items, (size_t)bookmarks.count, sizeof(Bookmark), newest_first);
    free((void *)entries);
    free(folder);
    return bookmarks;
}

void bookmarks_release(Bookmarks *bookmarks)
{
    for (int i = 0; i < bookmarks->count; i++) {
        free(bookmarks->items[i].name);
        free(bookmarks->items[i].path);
        free(bookmarks->items[i].problem);
        scene_release(&bookmarks->items[i].scene);
    }
    free(bookmarks->items);
    *bookmarks = (Bookmarks){0};
}

static char *path_for(const char *name)
{
    name += strspn(name, ". ");
    char *file = *name ? text_format("%s" ENDING, name) : folders_dated_name("", ENDING);
    for (char *slash = strchr(file, '/'); slash; slash = strchr(slash, '/'))
        *slash = '-';
    char *path = folders_data_path(FOLDER);
    text_append(&path, "/%s", file);
    free(file);
    return path;
}

bool bookmarks_add(const Scene *scene, const char *name, Error *err)
{
    char *path = path_for(name);
    char *text = scene_to_toml(scene);
    char *saved = NULL;
    OutFile file;
    if (folders_prepare(path, err) && outfile_open(&file, path, err)) {
        (void)fputs(text, file.stream); /* committing reports a failure */
        saved = outfile_commit_fresh(&file, err);
    }
    bool ok = saved != NULL;
    free(saved);
    free(text);
    free(path);
    return ok;
}

bool bookmarks_remove(const char *path, Error *err)
{
    return unlink(path) == 0 || errno == ENOENT ||
           error_set(err, ERROR_FAILED, "cannot remove %s: %s", path, strerror(errno));
}
