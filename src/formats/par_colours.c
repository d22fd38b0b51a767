#include "formats/par_colours.h"

#include "base/memory.h"
#include "formats/gradient.h"
#include "formats/palette_file.h"

#include <ctype.h>
#include <stdlib.h>

#define TABLE_SIZE 256
#define UNSET_LEVEL 40 /* of 63 */

typedef struct {
    PaletteStop colours[TABLE_SIZE];
    int count;
} Table;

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
        const char *digit = strchrnul(digits, text[i]);
        if (!*digit)
            return NULL;
        rgb[i] = widen(digit - digits);
    }
    return text + 3;
}

/* Colours, between which "<n>" stands for n more along a straight line. */
static bool read_inline(Import *import, Value value, Table *table)
{
    for (const char *at = value.text; *at;) {
        const char *start = at;
        long between = 0;
        if (*at == '<') {
            char *end = NULL;
            between = strtol(at + 1, &end, 10);
            at = *end == '>' && between > 0 && table->count > 0 ? end + 1 : NULL;
        }
        if (at && between >= TABLE_SIZE - table->count)
            return import_fail(import, value.line, "colors: more than %d colours", TABLE_SIZE);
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

/* Looks only beside the .par, whatever folder the name has: that was on another machine. */
static void read_named(Import *import, const char *name, Table *table)
{
    for (const char *at = name; *at; at++)
        if (strchr("/\\:", *at))
            name = at + 1;
    if (import->path) {
        int folder = (int)(strlen(import->path) - strlen(basename(import->path)));
        char *path =
            text_format("%.*s%s%s", folder, import->path, name, strchr(name, '.') ? "" : ".map");
        Palette map;
        Notes notes = {0};
        Error ignored = {0};
        if (palette_file_named(path) && palette_file_open(path, NULL, &map, &notes, &ignored))
            for (; table->count < map.stop_count && table->count < TABLE_SIZE; table->count++)
                table->colours[table->count] = map.stops[table->count];
        notes_release(&notes);
        free(path);
    }
    if (table->count == 0)
        import_leave_out(import, "the colours of %.80s (no readable copy lies beside it)", name);
}

bool par_read_colours(Import *import, Value colours, Value inside, Scene *scene)
{
    int64_t index = 1;
    if (inside.text && !isdigit((unsigned char)*inside.text))
        import_leave_out(import, "inside=%.40s", inside.text);
    else if (!import_integer(import, inside, 0, INT32_MAX, &index))
        return false;
    if (!colours.text)
        return true;

    Table table = {0};
    if (*colours.text == '@' || strcmp(colours.name, "map") == 0)
        read_named(import, colours.text + (*colours.text == '@'), &table);
    else if (!read_inline(import, colours, &table))
        return false;
    if (table.count == 0)
        return true;
    for (int i = table.count; i < TABLE_SIZE; i++)
        memset(table.colours[i].rgb, widen(UNSET_LEVEL), sizeof table.colours[i].rgb);

    /* Counts go round the table without its first colour. */
    gradient_from_table(table.colours + 1, TABLE_SIZE - 1, &scene->look.palette);
    import_banded_colouring(scene, 1, TABLE_SIZE - 1);
    if (!inside.text || isdigit((unsigned char)*inside.text))
        memcpy(scene->look.inside_colour, table.colours[index % TABLE_SIZE].rgb,
               sizeof scene->look.inside_colour);
    return true;
}
