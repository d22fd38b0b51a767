/* What the readers of other programs' files share. Each takes tidy text (see text.h), which it may
 * cut up, and fills in a scene or a palette that its caller discards if it fails. */
#pragma once

#include "formats/notes.h"
#include "formats/source.h"
#include "scene/decimal.h"
#include "scene/scene.h"

typedef struct FrmLibrary FrmLibrary;

typedef struct {
    Source source;
    FrmLibrary *formulas; /* that an entry of a .par may name */
    bool listing;         /* it only asks whether an entry would open */
    const Scene *kept;    /* gives the limit and the look where the source has none; may be NULL */
    Notes *notes;
    Error *err;
    char *left_out;      /* a list between commas, or NULL */
    int misencoded_line; /* the first that is not UTF-8, or 0 */
    int failed_line;
    bool refused; /* it failed though it is sound */
} Import;

/* A setting as the file has it. */
typedef struct {
    const char *name;
    char *text; /* NULL if the file leaves it out */
    int line;
} Value;

/* Makes the bytes of the source tidy text. */
bool import_begin(Import *import, char *text, size_t size);

/* Bad input at a line. Returns false. */
bool import_fail(Import *import, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* The same for something sound that we cannot draw, such as "the formula newton". */
bool import_refuse(Import *import, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Adds something, such as "slope shading", to the file's one warning. */
void import_leave_out(Import *import, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Puts `name` into the warning or the error, releases `import` and returns `read`. */
bool import_finish(Import *import, const char *name, bool read);

/* These succeed, and leave the result as it is, when the value is left out. */
bool import_decimal(Import *import, Value value, char **result);
bool import_real(Import *import, Value value, double *result);
bool import_integer(Import *import, Value value, int64_t min, int64_t max, int64_t *result);
/* Through the row of the settings table that `key` names, and so within its limits. */
bool import_setting(Import *import, Value value, const char *key, Scene *scene);
/* Six hexadecimal digits at the start of `text`. */
bool import_hex_colour(const char *text, uint8_t rgb[3]);

/* Takes the iteration limit. `usual` is the other program's, for a source that gives none. */
bool import_limit(Import *import, Value value, uint64_t usual, Scene *scene);

/* The whole parameter plane of z^2 + c, with the default look. */
Scene import_blank_scene(void);

/* Picks the row of the formula table that draws `map`. False if none does. */
bool import_map(Scene *scene, Map map);

/* Makes the scene a Julia set. A part that is left out is 0. */
bool import_julia(Import *import, Value re, Value im, Scene *scene);

/* Takes a zoom that was worked out from the numbers on `line`. */
bool import_zoom(Import *import, int line, const mpfr_t zoom, Scene *scene);

/* Mirror, rotation and stretch, in our own sense but of any size. */
typedef struct {
    bool mirror;
    double rotate, stretch, stretch_angle;
} Pose;

bool import_pose(Import *import, int line, Pose pose, Scene *scene);

/* Takes the nearest escape radius that we allow. */
void import_bailout(Import *import, double radius, Scene *scene);
/* Takes a picture size if we allow it. */
void import_size(Import *import, int64_t width, int64_t height, Scene *scene);

/* A look for a source that brings its own colours: flat, and owing nothing to the kept scene. */
Look import_plain_look(void);

/* XaoS and Fractint colour by the whole count to `radius`, which they start one step late in the
 * parameter plane. This is how far our smooth count runs ahead of theirs, on average. */
double import_count_lead(const Scene *scene, double radius);
/* Starts the palette at our count `first`, and repeats it after `period`. */
void import_cycle_palette(Look *look, double first, double period);
