#include "formats/palette_file.h"

#include "base/memory.h"
#include "base/path.h"
#include "formats/foreign.h"
#include "formats/text.h"

#include <stdlib.h>

bool palette_file_named(const char *path)
{
    static const char *const endings[] = {".kfp", ".map", ".ugr", ".ggr", ".gpl"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (path_ends_with(path, endings[i]))
            return true;
    return false;
}

static bool read_any(Import *import, char *text, Palette *palette)
{
    if (ggr_detect(text))
        return ggr_read(import, text, palette);
    if (kfr_detect(text))
        return kfr_read_palette(import, text, palette);
    if (ugr_detect(text))
        return ugr_read(import, text, palette);
    if (map_detect(text))
        return map_read(import, text, palette);
    return import_fail(import, 1, "this is not a .kfp, .map, .ugr, .ggr or .gpl palette");
}

/* Frees `text`, which is NULL if it could not be had. */
static bool open_palette(Import *import, const char *name, char *text, size_t size,
                         Palette *palette)
{
    Palette colours = {0};
    bool read = text && text_tidy(text, size, import->err) && read_any(import, text, &colours);
    if (read)
        *palette = colours;
    free(text);
    return import_finish(import, name, read);
}

bool palette_file_open(const char *path, const char *entry, Palette *palette, Notes *notes,
                       Error *err)
{
    Import import = {.path = path, .entry = entry, .notes = notes, .err = err};
    size_t size = 0;
    char *text = text_load(path, &size, err);
    return open_palette(&import, path, text, size, palette);
}

bool palette_text_open(const char *name, const char *text, const char *entry, Palette *palette,
                       Notes *notes, Error *err)
{
    Import import = {.entry = entry, .notes = notes, .err = err};
    return open_palette(&import, name, text_copy(text), strlen(text), palette);
}
