/* Fractint's colourings that ignore the whole count: continuous potential, decomposition by the
 * angle of the last z, and Newton's basins. */
#include "formats/par.h"

#define USUAL_LIMIT 4 /* on |z|^2, for a formula with its own test */
#define EDGE 0.001    /* of a sector, over which its colour gives way to the next */

bool par_read_shading(Import *import, const ParKeys *keys, const ParFormula *formula,
                      ParShading *shading)
{
    *shading = (ParShading){0};
    return formula->tuned || (par_read_part(import, keys->potential, 0, &shading->top) &&
                              par_read_part(import, keys->potential, 1, &shading->slope) &&
                              par_read_part(import, keys->decomp, 0, &shading->sectors));
}

static void add_stop(Palette *palette, PaletteStop colour, double position)
{
    colour.position = (float)position;
    palette->stops[palette->stop_count++] = colour;
}

/* The colours from `first` on fill equal sectors, of which the first starts `turn` before 0. */
static void use_sectors(const ParTable *table, int count, int first, double turn, Look *look)
{
    look->outside = OUTSIDE_TURN;
    look->origin = 0;
    import_cycle_palette(look, -turn * OUTSIDE_TURN_STEPS, OUTSIDE_TURN_STEPS);
    look->palette.stop_count = 0;
    for (int i = 0; i < count; i++) {
        add_stop(&look->palette, par_colour(table, first + i), (i + EDGE) / count);
        add_stop(&look->palette, par_colour(table, first + i), (i + 1 - EDGE) / count);
    }
}

/* Fractint rounds the number down to a power of two. */
static void use_decomposition(const ParTable *table, double asked, Look *look)
{
    int count = asked == 2 ? 2 : asked == PAR_COLOURS ? PAR_COLOURS : 4;
    while (count > 2 && count < PAR_COLOURS / 2 && 2 * count <= asked)
        count *= 2;
    use_sectors(table, count, asked < PAR_COLOURS, 0, look);
}

/* The index is top - 1 - slope * sqrt(ln |z|^2 / 2^(n + 2)). For a formula of degree 2 that is a
 * function of the smooth count, and for any other we take it to be. */
static void use_potential(const ParShading *shading, const ParFormula *formula,
                          const ParTable *table, Scene *scene)
{
    enum { STOPS = 2 * PAR_COLOURS, LAST_COUNT = 64 }; /* by which any slope has died away */
    double height = shading->slope * sqrt(log(formula->limit > 1 ? formula->limit : USUAL_LIMIT));
    Look *look = &scene->look;
    look->outside = OUTSIDE_SMOOTH;
    look->mapping = MAPPING_LOG;
    look->origin = look->shift = 0;
    look->period = log(2 * fmax((double)scene->iterations, LAST_COUNT));
    look->palette.stop_count = 0;
    int64_t previous = 0;
    for (int i = 0; i < STOPS; i++) {
        double place = log(LAST_COUNT) * i / STOPS;
        double fall = height * exp2((formula->extra_steps - exp(place)) / 2 - 1);
        int64_t index = (int64_t)fmax(fmin(shading->top - 1 - fall, PAR_COLOURS - 1), 1);
        if (index != previous)
            add_stop(&look->palette, par_colour(table, index), place / look->period);
        previous = index;
    }
    add_stop(&look->palette, par_colour(table, previous), 1 - log(1.5) / look->period);
}

void par_shade(const ParShading *shading, const ParFormula *formula, const ParTable *table,
               Scene *scene)
{
    int basins = (int)fmin(fmax(formula->basins, 0), PAR_COLOURS - 1);
    if (shading->top != 0)
        use_potential(shading, formula, table, scene);
    else if (shading->sectors > 0)
        use_decomposition(table, shading->sectors, &scene->look);
    else if (basins > 1)
        use_sectors(table, basins, 1, 0.5 / basins, &scene->look);
}
