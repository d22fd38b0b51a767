/* Palettes as text, and the built-in ones, which are such text in assets/palettes. */
#include "scene/palette.h"

#include "base/assets.h"
#include "base/memory.h"
#include "base/str.h"
#include "scene/decimal.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "assets/palettes/"
#define SEPARATORS ", \t\r\n"

static const Asset *built_in(int index)
{
    for (const Asset *asset = assets; asset->path; asset++)
        if (strncmp(asset->path, FOLDER, strlen(FOLDER)) == 0 && index-- == 0)
            return asset;
    return NULL;
}

const char *palette_name(int index)
{
    const Asset *asset = built_in(index);
    return asset ? asset->path + strlen(FOLDER) : NULL;
}

static float even_position(int index, int count)
{
    return (float)index / (float)count;
}

char *colour_format(const uint8_t rgb[3])
{
    return text_format("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
}

bool colour_parse(const char *text, uint8_t rgb[3], Error *err)
{
    /* An unquoted # starts a comment in a shell, so it may be left out. */
    const char *hex = text + (*text == '#');
    if (strlen(hex) != 6 || strspn(hex, "0123456789abcdefABCDEF") != 6)
        return error_set(err, ERROR_INPUT, "\"%.40s\" is not a colour such as #ff8000", text);
    unsigned long value = strtoul(hex, NULL, 16);
    for (int i = 0; i < 3; i++)
        rgb[i] = (uint8_t)(value >> (16 - 8 * i));
    return true;
}

/* A stop without a position gets NaN. */
static bool parse_stop(char *word, PaletteStop *stop, Error *err)
{
    char *colour = word;
    double position = NAN;
    if (strchr(word, ':') && !decimal_read_real(str_cut_field(&colour, ":"), 0, 1, &position, err))
        return error_prefix(err, "a colour's position");
    /* The ring closes at 1, so a stop there goes just before the join. */
    stop->position = (float)position == 1 ? nextafterf(1, 0) : (float)position;
    return colour_parse(colour, stop->rgb, err);
}

static bool place_stops(Palette *palette, Error *err)
{
    if (palette->stop_count == 0)
        return error_set(err, ERROR_INPUT, "a palette needs at least one colour");
    bool even = isnan(palette->stops[0].position);
    for (int i = 0; i < palette->stop_count; i++) {
        PaletteStop *stop = &palette->stops[i];
        if ((bool)isnan(stop->position) != even)
            return error_set(err, ERROR_INPUT, "give a position to every colour, or to none");
        if (even)
            stop->position = even_position(i, palette->stop_count);
        else if (i > 0 && stop->position < stop[-1].position)
            return error_set(err, ERROR_INPUT, "positions must rise, but %g follows %g",
                             (double)stop->position, (double)stop[-1].position);
    }
    return true;
}

static bool parse_stops(Palette *palette, const char *text, Error *err)
{
    Palette parsed = {0};
    char *words = text_copy(text);
    char *rest = words;
    bool ok = true;
    for (char *word; ok && (word = str_cut_word(&rest, SEPARATORS));) {
        if (parsed.stop_count == PALETTE_MAX_STOPS)
            ok = error_set(err, ERROR_INPUT, "a palette holds at most %d colours",
                           PALETTE_MAX_STOPS);
        else
            ok = parse_stop(word, &parsed.stops[parsed.stop_count++], err);
    }
    free(words);
    if (!ok || !place_stops(&parsed, err))
        return false;
    *palette = parsed;
    return true;
}

Palette palette_built_in(int index)
{
    Palette palette = {0};
    Error err = {0};
    parse_stops(&palette, built_in(index)->data, &err);
    assert(err.kind == ERROR_NONE);
    return palette;
}

static bool refuse_name(const char *text, Error *err)
{
    char *names = NULL;
    for (int i = 0; palette_name(i); i++)
        text_append(&names, i ? ", %s" : "%s", palette_name(i));
    error_set(err, ERROR_INPUT, "there is no palette called \"%.200s\"; choose from %s", text,
              names);
    free(names);
    return false;
}

bool palette_parse(Palette *palette, const char *text, Error *err)
{
    for (int i = 0; palette_name(i); i++) {
        if (str_equal_any_case(text, palette_name(i))) {
            *palette = palette_built_in(i);
            return true;
        }
    }
    uint8_t rgb[3];
    if (*text && !strpbrk(text, "#:" SEPARATORS) && !colour_parse(text, rgb, &(Error){0}))
        return refuse_name(text, err);
    return parse_stops(palette, text, err);
}

bool palette_equal(const Palette *a, const Palette *b)
{
    if (a->stop_count != b->stop_count)
        return false;
    for (int i = 0; i < a->stop_count; i++)
        if (a->stops[i].position != b->stops[i].position ||
            memcmp(a->stops[i].rgb, b->stops[i].rgb, sizeof a->stops[i].rgb) != 0)
            return false;
    return true;
}

int palette_identify(const Palette *palette)
{
    for (int i = 0; palette_name(i); i++) {
        Palette candidate = palette_built_in(i);
        if (palette_equal(palette, &candidate))
            return i;
    }
    return -1;
}

/* The fewest digits that read back as the same float. */
static int digits_needed(float position)
{
    int digits = 1;
    for (char text[32]; digits < FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)position);
        if (strtof(text, NULL) == position)
            break;
    }
    return digits;
}

static bool is_even(const Palette *palette)
{
    for (int i = 0; i < palette->stop_count; i++)
        if (palette->stops[i].position != even_position(i, palette->stop_count))
            return false;
    return true;
}

/* Rounded, so that a position of a few digits has as few, and comes back if reversed again. */
static float reversed_position(float position)
{
    return fminf((float)(round((1 - (double)position) * 1e6) / 1e6), nextafterf(1, 0));
}

void palette_reverse(Palette *palette)
{
    const Palette old = *palette;
    bool even = is_even(&old);
    int count = old.stop_count, at_start = 0;
    while (at_start < count && old.stops[at_start].position == 0)
        at_start++;
    for (int i = 0; i < count; i++) {
        PaletteStop *stop = &palette->stops[i];
        *stop = old.stops[(at_start - 1 - i + count) % count];
        if (i >= at_start)
            stop->position = even ? even_position(i, count) : reversed_position(stop->position);
    }
}

char *palette_format(const Palette *palette)
{
    bool even = is_even(palette);
    enum { STOP_ROOM = 32 };
    char *text = memory_zeroed((size_t)palette->stop_count, STOP_ROOM);
    char *end = text;
    for (int i = 0; i < palette->stop_count; i++) {
        const PaletteStop *stop = &palette->stops[i];
        if (i > 0)
            *end++ = ',';
        if (!even)
            end += sprintf(end, "%.*g:", digits_needed(stop->position), (double)stop->position);
        end += sprintf(end, "#%02x%02x%02x", stop->rgb[0], stop->rgb[1], stop->rgb[2]);
    }
    return text;
}
