/* The colours of an entry in a Fractint .par: spelled out, or in a .map that it names. */
#include "base/infile.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/str.h"
#include "formats/foreign.h"
#include "formats/nearby.h"
#include "formats/par.h"
#include "formats/text.h"

#include <stdlib.h>

#define UNSET_LEVEL 40 /* of 63 */

static uint8_t widen(long six_bits)
{
    return (uint8_t)(4 * six_bits + six_bits / 16);
}

/* Three characters of six bits each, or "#rrggbb". NULL if it is neither. */
static const char *read_colour(const char *text, uint8_t rgb[3])
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
    if (*text == '#')
        return import_hex_colour(text + 1, rgb) ? text + strlen("#rrggbb") : NULL;
    for (int i = 0; i < 3; i++) {
        const char *digit = strchr(digits, text[i]);
        if (!digit || !*digit)
            return NULL;
        rgb[i] = widen(digit - digits);
    }
    return text + 3;
}

/* Colours, between which "<n>" stands for n more along a straight line. */
static bool read_inline(Import *import, Value value, ParTable *table)
{
    for (const char *at = value.text; *at;) {
        const char *start = at;
        long between = 0;
        if (*at == '<') {
            char *end = NULL;
            between = strtol(at + 1, &end, 10);
            at = *end == '>' && between > 0 && table->count > 0 ? end + 1 : NULL;
        }
        if (at && between >= PAR_COLOURS - table->count)
            return import_fail(import, value.line, "colors: more than %d colours", PAR_COLOURS);
        PaletteStop *next = &table->colours[table->count];
        at = at ? read_colour(at, next[between].rgb) : NULL;
        if (!at)
            return import_fail(import, value.line, "colors: cannot read \"%.12s\"", start);
        for (long step = 1; step <= between; step++)
            for (int i = 0; i < 3; i++)
                next[step - 1].rgb[i] = (uint8_t)((next[-1].rgb[i] * (between + 1 - step) +
                                                   next[between].rgb[i] * step + between / 2) /
                                                  (between + 1));
        table->count += (int)between + 1;
    }
    return true;
}

static char *find_map(const Source *source, const char *name)
{
    static const char *const kinds[] = {"map", "maps", NULL};
    char *path = NULL;
    Listing folders = nearby_folders(source, kinds);
    for (int i = 0; !path && i < folders.count; i++)
        path = infile_find(folders.names[i], name);
    listing_release(&folders);
    Listing files = !path && source->library ? folder_files_below(source->library) : (Listing){0};
    for (int i = 0; !path && i < files.count; i++)
        if (str_equal_any_case(path_last_component(files.names[i]), name))
            path = text_copy(files.names[i]);
    listing_release(&files);
    return path;
}

static void read_map(Import *import, const char *path, ParTable *table)
{
    Notes notes = {0};
    Error err = {0};
    Import map = {.source = {.name = path}, .notes = &notes, .err = &err};
    size_t size = 0;
    char *text = text_load(&map.source, &size, &err);
    bool read = text && import_begin(&map, text, size) &&
                map_read_table(&map, text, table->colours, PAR_COLOURS, &table->count);
    if (read && map.left_out)
        import_leave_out(import, "%s in %s", map.left_out, path_last_component(path));
    if (!import_finish(&map, path, read)) {
        table->count = 0;
        import_leave_out(import, "its colours (%s)", err.message);
    }
    notes_release(&notes);
    free(text);
}

static void read_named(Import *import, const char *name, ParTable *table)
{
    char *file = nearby_file_name(name, ".map");
    /* A listing only asks whether the entry opens, which it does without its map too. */
    char *path = import->listing ? NULL : find_map(&import->source, file);
    if (path)
        read_map(import, path, table);
    else
        import_leave_out(import, "the colours of %.80s (not found; give its folder to --library)",
                         file);
    free(path);
    free(file);
}

bool par_read_table(Import *import, Value colours, ParTable *table)
{
    *table = (ParTable){0};
    if (!colours.text)
        return true;
    if (*colours.text == '@' || strcmp(colours.name, "map") == 0)
        read_named(import, colours.text + (*colours.text == '@'), table);
    else if (!read_inline(import, colours, table))
        return false;
    for (int i = table->count; i < PAR_COLOURS; i++)
        memset(table->colours[i].rgb, widen(UNSET_LEVEL), sizeof table->colours[i].rgb);
    return true;
}
