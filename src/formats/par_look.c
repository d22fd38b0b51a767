/* How Fractint picks one of an entry's colours: by the whole count, which "outside" may replace and
 * "logmap" may compress. Counts go round the table without its first colour. */
#include "base/memory.h"
#include "base/str.h"
#include "formats/gradient.h"
#include "formats/par.h"

#include <ctype.h>
#include <stdlib.h>

#define RING (PAR_COLOURS - 1)
#define USUAL_RADIUS 2
#define BY_COUNT (-1)       /* as a value of "inside" or "outside" */
#define OLD_LOGMAP (-1)     /* a logarithm that may skip colours */
#define AUTOMATIC_LOGMAP 2  /* or its negative: starts at the lowest count on the picture's edge */
#define LOGMAP_REVISED 2002 /* the release from which its first steps are one colour lower */

typedef struct {
    int64_t inside, outside; /* a colour's index, or below 0 for a method */
    int64_t logmap;          /* 0 for none, 1 for a logarithm, N for one from N, -N for a root */
    int64_t release;
    bool nearest; /* the inside is coloured by how near the orbit comes to 0 */
} Choices;

/* The words stand for -1, -2 and so on. Any other is as far below 0 as can be. */
static bool read_method(Import *import, Value value, const char *const *words, int64_t *method)
{
    if (!value.text || !isalpha((unsigned char)*value.text))
        return import_integer(import, value, INT32_MIN, INT32_MAX, method);
    *method = INT32_MIN;
    for (int i = 0; words[i]; i++)
        if (str_equal_any_case(value.text, words[i]))
            *method = -1 - i;
    return true;
}

static bool read_logmap(Import *import, Value value, int64_t *logmap)
{
    static const char initials[] = "ony"; /* old, no and yes, for -1, 0 and 1 */
    const char *initial = value.text ? strchr(initials, tolower((unsigned char)*value.text)) : NULL;
    if (initial)
        *logmap = initial - initials - 1;
    return initial || import_integer(import, value, INT32_MIN, INT32_MAX, logmap);
}

static bool read_choices(Import *import, const ParKeys *keys, const ParFormula *formula,
                         const ParShading *shading, Choices *choices)
{
    static const char *const insides[] = {"maxiter", NULL};
    static const char *const outsides[] = {"iter", "real", "imag", "mult", "summ", "atan", NULL};
    *choices = (Choices){.inside = 1, .outside = BY_COUNT, .release = par_release(keys)};
    if (!read_method(import, keys->inside, insides, &choices->inside) ||
        !read_method(import, keys->outside, outsides, &choices->outside) ||
        !read_logmap(import, keys->logmap, &choices->logmap))
        return false;
    /* It shares the palette, which the other ways of colouring the outside replace. */
    choices->nearest = !formula->tuned && choices->outside < 0 && shading->top == 0 &&
                       (shading->sectors == 0 || shading->sectors == PAR_COLOURS) &&
                       keys->inside.text && str_equal_any_case(keys->inside.text, "bof60");
    if (choices->inside < 0 && shading->top != 0)
        choices->inside = (int64_t)fmin(fmax(shading->top, 0), RING);
    if (choices->inside < BY_COUNT && !choices->nearest)
        import_leave_out(import, "inside=%.40s", keys->inside.text);
    if (choices->outside < BY_COUNT - OUTSIDE_ANGLE) {
        import_leave_out(import, "outside=%.40s", keys->outside.text);
        choices->outside = BY_COUNT;
    }
    return true;
}

/* Spreads the counts from `start` to `start + span` over the table, by a logarithm or a root. */
typedef struct {
    Mapping mapping;
    int64_t start, span;
    double scale;
    bool may_skip; /* otherwise it moves on by at most one colour a count, */
    int bonus;     /* and is then this far ahead of the count */
} Logmap;

static double curve(const Logmap *map, double above)
{
    return map->mapping == MAPPING_ROOT ? sqrt(fmax(above, 0)) : log(fmax(above, 1));
}

static Logmap logmap_of(const Choices *choices, int64_t limit)
{
    int64_t start = llabs(choices->logmap) > 1 ? llabs(choices->logmap) : 0;
    Logmap map = {.mapping = choices->logmap < OLD_LOGMAP ? MAPPING_ROOT : MAPPING_LOG,
                  .start = start < limit ? start : limit - 1,
                  .may_skip = choices->logmap == OLD_LOGMAP};
    map.span = limit - map.start > 2 ? limit - map.start : 2;
    map.scale = (RING - (start > 0)) / curve(&map, (double)map.span);
    map.bonus = map.mapping == MAPPING_ROOT || (start > 0 && choices->release < LOGMAP_REVISED);
    return map;
}

/* The colour of a count that is `above` the start, by 1 or more. */
static int64_t logmap_index(const Logmap *map, int64_t above)
{
    if (above == 1 && map->mapping == MAPPING_LOG)
        return 1;
    int64_t index = (int64_t)(map->scale * curve(map, (double)above)) + 1;
    return map->may_skip || index < above + map->bonus ? index : above + map->bonus;
}

/* The last count, from `first` on, that has the same colour. */
static int64_t end_of_band(const Logmap *map, int64_t first)
{
    int64_t last = first;
    for (int64_t beyond = map->span + 1; beyond - last > 1;) {
        int64_t middle = last + (beyond - last) / 2;
        *(logmap_index(map, middle) == logmap_index(map, first) ? &last : &beyond) = middle;
    }
    return last;
}

PaletteStop par_colour(const ParTable *table, int64_t index)
{
    return table->colours[index ? (index - 1) % RING + 1 : 0];
}

/* The mapping follows the curve, and each colour is placed in the middle of its band of counts.
 * The palette runs on a little, so that the last colour does not blend into the first. */
static void use_logmap(const Logmap *map, const ParTable *table, double lead, Look *look)
{
    const double overrun = 1.02;
    look->mapping = map->mapping;
    look->origin = fmin(fmax((double)map->start + lead, 0), SCENE_MAX_ITERATIONS);
    double offset = (double)map->start + lead - look->origin;
    look->period = overrun * curve(map, (double)map->span + 1);
    Palette *palette = &look->palette;
    palette->stops[0] = par_colour(table, 1);
    palette->stops[0].position = 0;
    palette->stop_count = 1;
    for (int64_t first = 1, last = 0; first < map->span; first = last + 1) {
        last = end_of_band(map, first);
        double place = (curve(map, (double)first + offset) + curve(map, (double)last + offset)) / 2;
        PaletteStop *stop = &palette->stops[palette->stop_count++];
        *stop = par_colour(table, logmap_index(map, first));
        stop->position = (float)(place / look->period);
    }
    PaletteStop *held = &palette->stops[palette->stop_count++];
    *held = held[-1];
    held->position = (float)(2 / (1 + overrun));
}

static void paint(Import *import, const Choices *choices, const ParTable *table, double lead,
                  Scene *scene)
{
    Look *look = &scene->look;
    *look = import_plain_look();
    if (choices->outside < BY_COUNT) {
        look->outside = (OutsideStyle)(BY_COUNT - choices->outside);
        lead = 0;
    }
    int64_t limit = scene->iterations ? (int64_t)scene->iterations : PAR_USUAL_LIMIT;
    int64_t last_index = limit;
    gradient_from_table(table->colours + 1, RING, &look->palette);
    import_cycle_palette(look, lead + 1, RING);
    if (choices->logmap) {
        Logmap map = logmap_of(choices, limit);
        last_index = logmap_index(&map, map.span);
        look->shift = 0;
        use_logmap(&map, table, lead, look);
    }
    if (llabs(choices->logmap) == AUTOMATIC_LOGMAP) {
        import_leave_out(import, "the exact ends of its automatic logmap");
        look->period = 0;
    }
    if (choices->outside >= 0) {
        PaletteStop only = par_colour(table, choices->outside);
        gradient_from_table(&only, 1, &look->palette);
    }
    if (choices->nearest)
        look->inside = INSIDE_NEAREST;
    if (choices->inside >= BY_COUNT) {
        PaletteStop inside = par_colour(table, choices->inside < 0 ? last_index : choices->inside);
        memcpy(look->inside_colour, inside.rgb, sizeof inside.rgb);
    }
}

/* An entry without colours may still say how to pick them, so it is lent the scene's. */
static bool lend_colours(Import *import, const ParKeys *keys, Choices *choices, const Look *look,
                         ParTable *table)
{
    if (keys->inside.text && choices->inside != 0 && choices->inside >= BY_COUNT)
        import_leave_out(import, "the colour of inside=%.40s", keys->inside.text);
    if (choices->outside >= 0)
        import_leave_out(import, "the colour of outside=%.40s", keys->outside.text);
    choices->inside = 0;
    choices->outside += choices->outside == 0 ? RING / 2 : 0;
    memcpy(table->colours[0].rgb, look->inside_colour, sizeof look->inside_colour);
    for (int i = 0; i < RING; i++)
        palette_sample(&look->palette, (double)i / RING, table->colours[i + 1].rgb);
    return choices->logmap || choices->outside != BY_COUNT;
}

bool par_read_look(Import *import, const ParKeys *keys, const ParFormula *formula, Scene *scene)
{
    Choices choices;
    ParTable table;
    ParShading shading;
    double square = 0;
    if (!par_read_shading(import, keys, formula, &shading) ||
        !read_choices(import, keys, formula, &shading, &choices) ||
        !par_read_table(import, keys->colours, &table) ||
        !import_real(import, keys->bailout, &square))
        return false;
    if (!scene)
        return true;
    if (table.count == 0 && !lend_colours(import, keys, &choices, &scene->look, &table) &&
        shading.sectors == 0 && !choices.nearest)
        return true;
    double radius = square > 0 ? scene->bailout : USUAL_RADIUS;
    /* A smooth count is on average half a step below the whole one. */
    double lead = formula->tuned ? import_count_lead(scene, radius) : formula->extra_steps - 0.5;
    if (formula->tuned && choices.outside < BY_COUNT)
        scene->bailout = radius;
    paint(import, &choices, &table, lead, scene);
    if (choices.outside < 0 || shading.top != 0)
        par_shade(&shading, formula, &table, scene);
    return true;
}
