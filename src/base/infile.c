#include "base/infile.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool infile_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool infile_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool infile_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool infile_is_empty(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 0;
}

double infile_modified(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
}

FILE *infile_open(const char *path, bool may_wait, Error *err)
{
    /* Asked before opening, which alone would wake a pipe's writer or start a device. */
    struct stat status;
    if (!may_wait && stat(path, &status) == 0 && !S_ISREG(status.st_mode) &&
        !S_ISDIR(status.st_mode)) {
        error_set(err, ERROR_INPUT, "it is a %s, not a regular file",
                  S_ISFIFO(status.st_mode) ? "pipe" : "device or a socket");
        return NULL;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | (may_wait ? 0 : O_NONBLOCK));
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "rb");
    if (!stream) {
        error_set(err, ERROR_INPUT, "%s", strerror(errno));
        if (descriptor >= 0)
            close(descriptor);
    }
    return stream;
}

char *infile_find(const char *folder, const char *name)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return NULL;
    char *best = NULL;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        bool exact = strcmp(entry->d_name, name) == 0;
        if (exact ||
            (strcasecmp(entry->d_name, name) == 0 && (!best || strcmp(entry->d_name, best) < 0)))
            text_replace(&best, text_copy(entry->d_name));
        if (exact)
            break;
    }
    closedir(listing);
    if (best)
        text_replace(&best, text_format("%s/%s", folder, best));
    return best;
}
