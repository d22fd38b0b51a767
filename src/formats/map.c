/* A colour a line, as "R G B" and then any remark. */
#include "base/memory.h"
#include "formats/foreign.h"
#include "formats/gradient.h"
#include "formats/text.h"

#include <ctype.h>
#include <stdlib.h>

#define GIMP_HEADING "GIMP Palette"
#define FRACTINT_COLOURS 256

bool map_detect(const char *text)
{
    const char *words = text_first_words(text);
    return isdigit((unsigned char)*words) || text_starts_with(words, GIMP_HEADING);
}

static bool is_remark(const char *line)
{
    return *line == '#' || *line == ';' || text_starts_with(line, GIMP_HEADING) ||
           text_starts_with(line, "Name:") || text_starts_with(line, "Columns:") ||
           text_starts_with(line, "Channels:");
}

static bool read_colour(Import *import, char *text, int line, uint8_t rgb[3])
{
    static const char *const names[] = {"red", "green", "blue"};
    text[strcspn(text, ";#")] = '\0';
    char *words[3];
    if (text_split(text, words, 3) < 3)
        return import_fail(import, line, "a colour needs three numbers: red, green and blue");
    for (int i = 0; i < 3; i++) {
        int64_t level = 0;
        if (!import_integer(import, (Value){names[i], words[i], line}, 0, 255, &level))
            return false;
        rgb[i] = (uint8_t)level;
    }
    return true;
}

bool map_read(Import *import, char *text, Palette *palette)
{
    PaletteStop *table = memory_zeroed(strlen(text) / strlen("0 0 0") + 1, sizeof *table);
    int count = 0;
    bool read = true;
    bool gimp = text_has_line(text, GIMP_HEADING);
    Cursor cursor = {text, 1};
    int line = 0;
    for (char *row = NULL; read && (row = cursor_line(&cursor, &line));) {
        /* Fractint reads no further than this, so people sign their maps there. */
        if (!gimp && count >= FRACTINT_COLOURS && !isdigit((unsigned char)*row))
            break;
        if (!is_remark(row))
            read = read_colour(import, row, line, table[count++].rgb);
    }
    read = read && (count > 0 || import_fail(import, line, "the palette has no colours"));
    if (read)
        gradient_from_table(table, count, palette);
    free(table);
    return read;
}
