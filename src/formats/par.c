/* Entries of "key=value/value", for a 4:3 screen whose imaginary axis points up. */
#include "base/memory.h"
#include "formats/entries.h"
#include "formats/foreign.h"
#include "formats/par_colours.h"
#include "scene/decimal.h"
#include "scene/view.h"

#include <stdlib.h>
#include <strings.h>

#define ASPECT (4.0 / 3)
#define MOST_PARTS 6

/* The last value of each key that shapes the picture. */
typedef struct {
    Value type, params, frame, limit, bailout, invert, colours, inside;
} Keys;

static const struct {
    const char *name;
    size_t offset; /* in Keys */
} known_keys[] = {
    {"type", offsetof(Keys, type)},     {"params", offsetof(Keys, params)},
    {"corners", offsetof(Keys, frame)}, {"center-mag", offsetof(Keys, frame)},
    {"maxiter", offsetof(Keys, limit)}, {"bailout", offsetof(Keys, bailout)},
    {"invert", offsetof(Keys, invert)}, {"colors", offsetof(Keys, colours)},
    {"map", offsetof(Keys, colours)},   {"inside", offsetof(Keys, inside)},
};

/* Keys that we can follow only at their usual values. */
static const char *const other_looks[][2] = {
    {"outside", "iter"},  {"logmap", "no"},   {"potential", "0"}, {"decomp", "0"},
    {"distest", "0"},     {"biomorph", "-1"}, {"ranges", ""},     {"bailoutest", "mod"},
    {"finattract", "no"}, {"3d", "no"},
};

static const struct {
    const char *name;
    int power; /* 0 if the third parameter gives it */
    bool julia;
    char *c_re, *c_im; /* the default parameters */
} types[] = {
    {"mandel", 2, false, "0", "0"},    {"julia", 2, true, "0.3", "0.6"},
    {"mandel4", 4, false, "0", "0"},   {"julia4", 4, true, "0.6", "0.55"},
    {"manzpower", 0, false, "0", "0"}, {"julzpower", 0, true, "0.3", "0.6"},
};

/* Cuts a value at its slashes. Parts that are not there, or are empty, are left out. */
static int split(Value value, Value parts[MOST_PARTS])
{
    int count = 0;
    char *rest = value.text;
    for (int i = 0; i < MOST_PARTS; i++) {
        char *part = strsep(&rest, "/");
        parts[i] = (Value){value.name, part && *part ? part : NULL, value.line};
        count += parts[i].text && count == i;
    }
    return count;
}

static bool is_switch(const char *word)
{
    return strcmp(word, "reset") == 0 || strcmp(word, "center-mag") == 0 ||
           strcmp(word, "corners") == 0;
}

static bool collect(Import *import, Cursor body, Keys *keys)
{
    int first_line = body.line;
    bool any = false;
    for (Value value; entry_next(&body, &value);) {
        if (strcmp(value.name, "reset") == 0) {
            *keys = (Keys){0};
            any = true;
        }
        if (!value.text && is_switch(value.name))
            continue;
        /* Most likely the rest of a value that was wrapped without a backslash. */
        if (!value.text)
            return import_fail(import, value.line, "\"%.40s\" belongs to no key", value.name);
        for (size_t i = 0; i < COUNT_OF(known_keys); i++) {
            if (strcmp(value.name, known_keys[i].name) == 0 && *value.text) {
                memcpy((char *)keys + known_keys[i].offset, &value, sizeof value);
                any = true;
            }
        }
        for (size_t i = 0; i < COUNT_OF(other_looks); i++)
            if (strcmp(value.name, other_looks[i][0]) == 0 &&
                strcasecmp(value.text, other_looks[i][1]) != 0)
                import_leave_out(import, "%s=%.40s", value.name, value.text);
    }
    return any || import_fail(import, first_line, "the entry has no Fractint parameters");
}

static bool read_formula(Import *import, const Keys *keys, Scene *scene)
{
    const char *name = keys->type.text ? keys->type.text : "mandel";
    size_t type = 0;
    while (type < COUNT_OF(types) && strcasecmp(name, types[type].name) != 0)
        type++;
    if (type == COUNT_OF(types))
        return import_refuse(import, keys->type.line, "the formula type=%.80s", name);

    Value params[MOST_PARTS];
    split(keys->params, params);
    double power[2] = {types[type].power ? types[type].power : 2, 0};
    if (!types[type].power &&
        (!import_real(import, params[2], &power[0]) || !import_real(import, params[3], &power[1])))
        return false;
    bool whole = power[1] == 0 && fabs(power[0]) < 100 && power[0] == floor(power[0]);
    if (!whole || !import_map(scene, (Map){(int)power[0], FOLD_KEEP, FOLD_KEEP}))
        return import_refuse(import, keys->params.line, "type=%s with the power %g%+gi", name,
                             power[0], power[1]);

    Value invert[MOST_PARTS];
    split(keys->invert, invert);
    if (invert[0].text && invert[0].text[strspn(invert[0].text, "0.")])
        return import_refuse(import, keys->invert.line, "an inverted plane (invert)");

    if (!types[type].julia)
        return import_zero_start(import, params[0], params[1]);
    if (!keys->params.text) {
        params[0].text = types[type].c_re;
        params[1].text = types[type].c_im;
    }
    return import_julia(import, params[0], params[1], scene);
}

/* `frame` takes screen offsets, in half-heights, to the plane, in units of `unit`. */
static bool set_frame(Import *import, int line, Matrix frame, mpfr_t unit, Scene *scene)
{
    double area = fabs(frame.xx * frame.yy - frame.xy * frame.yx);
    if (!isnormal(area) || !mpfr_regular_p(unit))
        return import_fail(import, line, "the frame has no area");
    mpfr_mul_d(unit, unit, sqrt(area), MPFR_RNDN);
    mpfr_ui_div(unit, 2, unit, MPFR_RNDN);
    view_set_matrix(scene, frame);
    Pose pose = {scene->mirror, scene->rotate, scene->stretch, scene->stretch_angle};
    return import_zoom(import, line, unit, scene) && import_pose(import, line, pose, scene);
}

static bool read_centre(Import *import, Value value, Scene *scene)
{
    Value parts[MOST_PARTS];
    if (split(value, parts) < 3)
        return import_fail(import, value.line, "center-mag needs x/y/magnification");
    char *magnification = NULL;
    double across = 1;
    double degrees = 0;
    double skew = 0;
    if (!import_setting(import, parts[0], "re", scene) ||
        !import_setting(import, parts[1], "im", scene) || !import_real(import, parts[3], &across) ||
        !import_real(import, parts[4], &degrees) || !import_real(import, parts[5], &skew) ||
        !import_decimal(import, parts[2], &magnification))
        return false;
    mpfr_t unit;
    mpfr_init2(unit, 128);
    decimal_to_mpfr(unit, magnification);
    free(magnification);
    mpfr_ui_div(unit, 1, unit, MPFR_RNDN);

    double width = across == 0 ? 1 : 1 / across;
    double lean = tan(skew * M_PI / 180);
    double c = cos(degrees * M_PI / 180);
    double s = -sin(degrees * M_PI / 180);
    Matrix frame = {c * width, c * lean - s, s * width, s * lean + c};
    bool read = set_frame(import, value.line, frame, unit, scene);
    mpfr_clear(unit);
    /* The usual case, spared the matrix's rounding. */
    if (read && width == 1 && skew == 0)
        return import_pose(import, value.line, (Pose){false, -degrees, 1, 0}, scene);
    return read;
}

/* The numbers of "corners", whose names fit only a frame that is upright. */
enum { LEFT, RIGHT, BOTTOM, TOP, THIRD_X, THIRD_Y };

static bool set_middle(Import *import, Value value, const char *key, const mpfr_t a, const mpfr_t b,
                       Scene *scene)
{
    mpfr_t middle;
    mpfr_init2(middle, mpfr_get_prec(a));
    mpfr_add(middle, a, b, MPFR_RNDN);
    mpfr_div_ui(middle, middle, 2, MPFR_RNDN);
    /* A quarter as many digits as bits drops the error of binary fractions, and no true digit. */
    value.text = decimal_from_digits(middle, (int)(mpfr_get_prec(middle) / 4));
    bool set = import_setting(import, value, key, scene);
    free(value.text);
    mpfr_clear(middle);
    return set;
}

/* Works in units of the longest side, so that doubles serve at any depth. */
static bool frame_corners(Import *import, int line, mpfr_t corners[MOST_PARTS], Scene *scene)
{
    static const int ends[4][2] = {
        {RIGHT, THIRD_X}, {LEFT, THIRD_X}, {BOTTOM, THIRD_Y}, {TOP, THIRD_Y}};
    mpfr_t sides[4];
    mpfr_t unit;
    mpfr_init2(unit, 128);
    mpfr_set_zero(unit, 1);
    for (int i = 0; i < 4; i++) {
        mpfr_init2(sides[i], 128);
        mpfr_sub(sides[i], corners[ends[i][0]], corners[ends[i][1]], MPFR_RNDN);
        if (mpfr_cmpabs(sides[i], unit) > 0)
            mpfr_abs(unit, sides[i], MPFR_RNDN);
    }
    double halves[4];
    for (int i = 0; i < 4; i++) {
        mpfr_div(sides[i], sides[i], unit, MPFR_RNDN);
        halves[i] = mpfr_get_d(sides[i], MPFR_RNDN) / 2;
        mpfr_clear(sides[i]);
    }
    Matrix frame = {halves[0] / ASPECT, halves[1], halves[2] / ASPECT, halves[3]};
    bool set = set_frame(import, line, frame, unit, scene);
    mpfr_clear(unit);
    return set;
}

static bool read_corners(Import *import, Value value, Scene *scene)
{
    mpfr_prec_t precision = 4 * (mpfr_prec_t)strnlen(value.text, SCENE_MAX_DIGITS - 32) + 96;
    Value parts[MOST_PARTS];
    int count = split(value, parts);
    if (count != 4 && count != 6)
        return import_fail(import, value.line, "corners needs 4 or 6 numbers");
    if (count == 4) {
        parts[THIRD_X] = parts[LEFT];
        parts[THIRD_Y] = parts[BOTTOM];
    }
    mpfr_t corners[MOST_PARTS];
    char *number = NULL;
    bool read = true;
    for (int i = 0; i < MOST_PARTS; i++) {
        mpfr_init2(corners[i], precision);
        read = read && import_decimal(import, parts[i], &number);
        if (read)
            decimal_to_mpfr(corners[i], number);
    }
    read = read && frame_corners(import, value.line, corners, scene) &&
           set_middle(import, value, "re", corners[LEFT], corners[RIGHT], scene) &&
           set_middle(import, value, "im", corners[BOTTOM], corners[TOP], scene);
    free(number);
    for (int i = 0; i < MOST_PARTS; i++)
        mpfr_clear(corners[i]);
    return read;
}

static bool read_view(Import *import, const Keys *keys, Scene *scene)
{
    char centred[] = "-2/2/-1.5/1.5";
    char mandelbrot[] = "-2.5/1.5/-1.5/1.5";
    Value frame = keys->frame;
    if (!frame.text)
        frame = (Value){"corners", scene->julia_re || scene->power == 4 ? centred : mandelbrot, 1};
    return strcmp(frame.name, "corners") == 0 ? read_corners(import, frame, scene)
                                              : read_centre(import, frame, scene);
}

static bool read_limits(Import *import, const Keys *keys, Scene *scene)
{
    double square = 0; /* which means the default to Fractint too */
    if (!import_real(import, keys->bailout, &square))
        return false;
    if (square > 0)
        import_bailout(import, sqrt(square), scene);
    scene->iterations = 150;
    return import_setting(import, keys->limit, "iterations", scene);
}

static bool read_entry(Import *import, Cursor body, void *result)
{
    Scene trial = result ? (Scene){0} : import_blank_scene();
    Scene *scene = result ? result : &trial;
    Keys keys = {0};
    bool read = collect(import, body, &keys) && read_formula(import, &keys, scene) &&
                read_view(import, &keys, scene) && read_limits(import, &keys, scene) &&
                par_read_colours(import, keys.colours, keys.inside, scene);
    scene_release(&trial);
    return read;
}

bool par_read(Import *import, char *text, Scene *scene)
{
    return entries_read(import, text, read_entry, scene);
}
