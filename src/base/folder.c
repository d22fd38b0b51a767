#include "base/folder.h"

#include "base/memory.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_make(const char *path, FolderAccess access, Error *err)
{
    struct stat status;
    int cause = stat(path, &status) == 0 ? 0 : errno;
    if (cause == 0 && S_ISDIR(status.st_mode))
        return true;
    char *name = path_behind_links(path);
    mode_t mode = access == FOLDER_PRIVATE ? S_IRWXU : ACCESSPERMS;
    /* Another process may be making it too. */
    bool ok = cause == ENOENT && (mkdir(name, mode) == 0 || (cause = errno) == EEXIST);
    if (!ok)
        error_set(err, ERROR_FAILED, "cannot make the folder %s: %s", name,
                  strerror(cause ? cause : EEXIST));
    free(name);
    return ok;
}

bool folder_make_parents(const char *path, Error *err)
{
    bool ok = true;
    for (const char *slash = strchr(path + 1, '/'); slash && ok; slash = strchr(slash + 1, '/')) {
        char *folder = text_format("%.*s", (int)(slash - path), path);
        ok = folder_make(folder, FOLDER_PRIVATE, err);
        free(folder);
    }
    return ok;
}

void folder_remove(const char *path)
{
    rmdir(path);
}

bool folder_list(const char *path, const char *pattern, Listing *listing, Error *err)
{
    *listing = (Listing){0};
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return error_set(err, ERROR_FAILED, "%s", strerror(errno));
    listing->names = memory_zeroed((size_t)count, sizeof *listing->names);
    for (int i = 0; i < count; i++) {
        if (fnmatch(pattern, entries[i]->d_name, 0) == 0)
            listing->names[listing->count++] = text_copy(entries[i]->d_name);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

static int files_first(const FTSENT **a, const FTSENT **b)
{
    int order = ((*a)->fts_info == FTS_D) - ((*b)->fts_info == FTS_D);
    return order ? order : strcmp((*a)->fts_name, (*b)->fts_name);
}

Listing folder_files_below(const char *path)
{
    Listing files = {0};
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, files_first);
    if (!walk)
        return files;
    for (const FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk))
        if (entry->fts_info == FTS_F)
            listing_add(&files, text_copy(entry->fts_path));
    fts_close(walk);
    return files;
}

void listing_add(Listing *listing, char *name)
{
    listing->names =
        memory_resize((void *)listing->names, (size_t)listing->count + 1, sizeof *listing->names);
    listing->names[listing->count++] = name;
}

void listing_release(Listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->names[i]);
    free((void *)listing->names);
    *listing = (Listing){0};
}

static char *xdg_path(const char *variable, const char *usual, const char *name)
{
    const char *base = getenv(variable);
    if (base && base[0] == '/')
        return text_format("%s/fatou/%s", base, name);
    /* An account with no home, as in many containers, still gets to keep its bookmarks. */
    char *home = path_home();
    char *path = text_format("%s/%s/fatou/%s", home ? home : ".", usual, name);
    free(home);
    return path;
}

char *folder_data_path(const char *name)
{
    return xdg_path("XDG_DATA_HOME", ".local/share", name);
}

char *folder_cache_path(const char *name)
{
    return xdg_path("XDG_CACHE_HOME", ".cache", name);
}
