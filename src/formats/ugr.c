/* Entries with a "gradient:" section, in which each "index" on a ring of 400 has a "color". */
#include "base/str.h"
#include "formats/entries.h"
#include "formats/foreign.h"
#include "formats/gradient.h"

#define RING 400

typedef struct {
    int count;
    PaletteStop keys[PALETTE_MAX_STOPS];
} Keys;

bool ugr_detect(const char *text)
{
    return strchr(text, '{') && str_contains_any_case(text, "gradient:");
}

/* Keeps the keys in order, and those at one place in the file's order. */
static bool add_key(Import *import, Value index, Value colour, Keys *keys)
{
    int64_t place = 0;
    int64_t packed = 0;
    if (!index.text)
        return import_fail(import, colour.line, "a color has no index before it");
    if (!import_integer(import, index, INT32_MIN, INT32_MAX, &place) ||
        !import_integer(import, colour, INT32_MIN, UINT32_MAX, &packed))
        return false;
    if (keys->count == PALETTE_MAX_STOPS)
        return import_refuse(import, colour.line, "a gradient of over %d colours", keys->count);
    PaletteStop key = {.position = (float)((place % RING + RING) % RING) / RING};
    for (int i = 0; i < 3; i++)
        key.rgb[i] = (uint8_t)((uint64_t)packed >> (8 * i));
    int at = keys->count++;
    for (; at > 0 && keys->keys[at - 1].position > key.position; at--)
        keys->keys[at] = keys->keys[at - 1];
    keys->keys[at] = key;
    return true;
}

/* The indices already include the rotation. */
static void report_other_key(Import *import, Value value)
{
    if (strcmp(value.name, "smooth") == 0 && str_equal_any_case(value.text, "yes"))
        import_leave_out(import, "its curved blending");
    else if (!text_is_among(value.name, "smooth title rotation linked numnodes"))
        import_leave_out(import, "%.40s=%.40s", value.name, value.text);
}

static void report_opacity(Import *import, Cursor rest)
{
    for (Value value; entry_next(&rest, &value);)
        if (strcmp(value.name, "opacity") == 0 && value.text && strcmp(value.text, "255") != 0)
            import_leave_out(import, "its transparency");
}

static bool read_gradient(Import *import, Cursor body, void *palette)
{
    int first_line = body.line;
    Keys keys = {0};
    Value index = {0};
    bool in_gradient = false;
    for (Value value; entry_next(&body, &value);) {
        if (strchr(value.name, ':')) {
            if (in_gradient && keys.count > 0) {
                report_opacity(import, body);
                break;
            }
            in_gradient = strcmp(value.name, "gradient:") == 0;
        } else if (!in_gradient) {
            continue;
        } else if (!value.text) {
            return import_fail(import, value.line, "\"%.40s\" belongs to no key", value.name);
        } else if (strcmp(value.name, "index") == 0) {
            if (index.text)
                break;
            index = value;
        } else if (strcmp(value.name, "color") == 0) {
            if (!add_key(import, index, value, &keys))
                return false;
            index.text = NULL;
        } else {
            report_other_key(import, value);
        }
    }
    if (index.text)
        return import_fail(import, index.line, "an index has no color after it");
    if (keys.count == 0)
        return import_fail(import, first_line, "the gradient has no colours");
    if (palette)
        gradient_from_keys(keys.keys, keys.count, EASE_LINEAR, palette);
    return true;
}

bool ugr_read(Import *import, char *text, Palette *palette)
{
    Blocks blocks;
    bool read = blocks_index(import, text, &blocks) &&
                entries_read(import, &blocks, read_gradient, palette);
    blocks_release(&blocks);
    return read;
}
