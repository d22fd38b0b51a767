/* The parts of the reader of Fractint's .par. */
#pragma once

#include "formats/import.h"

#define PAR_MOST_PARTS 6 /* as many as "corners" has */
#define PAR_FORMULA_CORNERS "-2/2/-1.5/1.5"
#define PAR_COLOURS 256
#define PAR_USUAL_LIMIT 150 /* Fractint's default */

/* The last value of each key that shapes the picture. */
typedef struct {
    Value reset, type, params, start, invert, frame, window, limit, bailout;
    Value formula_name, formula_file, functions, is_mandelbrot, test;
    Value colours, inside, outside, logmap, passes, fill, potential, decomp, biomorph, relief;
} ParKeys;

/* The release of Fractint that wrote the entry, such as 1960 for 19.6. */
int par_release(const ParKeys *keys);

/* Cuts a value at its slashes, and counts the parts before the first that is left out or empty. */
int par_split(Value value, Value parts[PAR_MOST_PARTS]);

/* The value of one of those parts, or 0. It leaves the text whole. */
bool par_read_part(Import *import, Value value, int index, double *result);

/* What the rest of the reader must know of the formula. */
typedef struct {
    bool tuned;          /* it is drawn with fatou's own radius and test, and not Fractint's */
    const char *corners; /* of an entry without a frame */
    double limit;        /* on |z|^2; 0 if a formula has its own test */
    int extra_steps;     /* by which our whole count is above Fractint's, unless it is tuned */
    double basins;       /* how many roots it is coloured by, or 0 */
} ParFormula;

/* Removes `invert` from the keys if it has no effect. */
bool par_read_formula(Import *import, ParKeys *keys, ParFormula *result, Scene *scene);
/* The view and the picture's shape. */
bool par_read_frame(Import *import, const ParKeys *keys, const char *usual_corners, Scene *scene);
/* `value` is that of "invert". The view is already set. */
bool par_read_inversion(Import *import, Value value, Scene *scene);

typedef struct {
    PaletteStop colours[PAR_COLOURS];
    int count; /* that were given; 0 if none could be had. The rest are Fractint's grey */
} ParTable;

/* `colours` is the value of "colors" or "map". */
bool par_read_table(Import *import, Value colours, ParTable *table);

/* The colour of a whole count, which goes round the table without its first colour. */
PaletteStop par_colour(const ParTable *table, int64_t index);

/* The scene's formula, bailout and limit are already set. NULL only checks the keys. */
bool par_read_look(Import *import, const ParKeys *keys, const ParFormula *formula, Scene *scene);

/* Ways of colouring that take the place of the count's. */
typedef struct {
    double top, slope; /* of "potential"; `top` is 0 for none */
    double sectors;    /* of "decomp"; 0 for none */
} ParShading;

bool par_read_shading(Import *import, const ParKeys *keys, const ParFormula *formula,
                      ParShading *shading);
/* Replaces the palette and its mapping if there is a shading, or there are basins. */
void par_shade(const ParShading *shading, const ParFormula *formula, const ParTable *table,
               Scene *scene);
