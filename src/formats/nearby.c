#include "formats/nearby.h"

#include "base/infile.h"
#include "base/memory.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

Listing nearby_folders(const Source *source, const char *const *kinds)
{
    static const char *const parents[] = {".", ".."};
    Listing folders = {0};
    if (!source->name || source->text)
        return folders;
    int length = (int)(path_last_component(source->name) - source->name);
    listing_add(&folders, text_format("%.*s.", length, source->name));
    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char *parent = text_format("%.*s%s", length, source->name, parents[i]);
        for (const char *const *kind = kinds; *kind; kind++) {
            char *folder = infile_find(parent, *kind);
            if (folder)
                listing_add(&folders, folder);
        }
        free(parent);
    }
    return folders;
}

char *nearby_file_name(const char *written, const char *ending)
{
    const char *name = written;
    for (const char *at = written; *at; at++)
        if (strchr("/\\:", *at))
            name = at + 1;
    return text_format("%s%s", name, strchr(name, '.') ? "" : ending);
}
