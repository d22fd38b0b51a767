#include "support/descent.h"

#include "base/memory.h"

#include <stdlib.h>

#define TRIES 24
#define BAILOUT 256
#define STEEPEST 6 /* of counts, a pixel: the boundary is then about a fifth of a pixel away */

static double count_at(const Descent *descent, bool julia, long double complex point)
{
    const long double complex c = julia ? descent->parameter : point;
    long double x = julia ? creall(point) : 0;
    long double y = julia ? cimagl(point) : 0;
    for (int n = 1; n <= descent->limit; n++) {
        const long double base_x = descent->ship ? fabsl(x) : x;
        const long double base_y = descent->ship ? fabsl(y) : y;
        x = base_x;
        y = base_y;
        for (int k = 1; k < descent->power; k++) {
            long double next_x = x * base_x - y * base_y;
            y = x * base_y + y * base_x;
            x = next_x;
        }
        x += creall(c);
        y += cimagl(c);
        if (x * x + y * y > BAILOUT * BAILOUT)
            return n - log((double)logl(hypotl(x, y)) / log(BAILOUT)) / log(descent->power);
    }
    return INFINITY;
}

/* Of some random points round `centre`, the one that takes longest to escape, within reason. */
static long double complex slowest_near(const Descent *descent, bool julia,
                                        long double complex centre, double radius,
                                        unsigned short random[3])
{
    long double complex slowest = centre;
    double most = 0;
    for (int i = 0; i < TRIES; i++) {
        double x = 2 * erand48(random) - 1;
        long double complex point = centre + radius * (x + I * (2 * erand48(random) - 1));
        double count = count_at(descent, julia, point);
        if (count > most && count < 0.4 * descent->limit) {
            most = count;
            slowest = point;
        }
    }
    return slowest;
}

static long double complex descend(const Descent *descent, bool julia, long double complex centre,
                                   double radius, double zoom, unsigned short random[3])
{
    for (int level = 0; ldexp(radius, -2 * level) * zoom > 1; level++)
        centre = slowest_near(descent, julia, centre, ldexp(radius, -2 * level), random);
    return centre;
}

void descent_choose(Descent *descent, unsigned seed)
{
    unsigned short random[3] = {1, (unsigned short)seed, (unsigned short)(seed * 40503U)};
    if (descent->julia) {
        descent->parameter = descend(descent, false, 0, 1.2, 1e4, random);
        descent->centre = descend(descent, true, 0, 1, descent->zoom, random);
    } else {
        descent->centre = descend(descent, false, 0, 1.2, descent->zoom, random);
    }
}

Scene descent_scene(const Descent *descent)
{
    char *julia = descent->julia ? text_format("%.25Le,%.25Le", creall(descent->parameter),
                                               cimagl(descent->parameter))
                                 : text_format("%s", "");
    char *settings = text_format(
        "formula=%s power=%d julia=%s re=%.25Le im=%.25Le zoom=%.17g size=%dx%d iterations=%d",
        descent->ship ? "burning-ship" : "mandelbrot", descent->power, julia,
        creall(descent->centre), cimagl(descent->centre), descent->zoom, descent->width,
        descent->height, descent->limit);
    Scene scene = test_scene(settings);
    free(settings);
    free(julia);
    return scene;
}

static double pixel_count(const Descent *descent, double x, double y)
{
    double spacing = 4 / (descent->zoom * descent->height);
    return count_at(descent, descent->julia,
                    descent->centre +
                        spacing * (x - descent->width / 2.0 + I * (descent->height / 2.0 - y)));
}

Witness descent_witness(const Descent *descent, int column, int row)
{
    const double x = column + 0.5;
    const double y = row + 0.5;
    const double count = pixel_count(descent, x, y);
    if (isinf(count))
        return (Witness){count, NO_TOLERANCE};
    const double step = 1.0 / 1024;
    const double across = pixel_count(descent, x + step, y);
    const double down = pixel_count(descent, x, y + step);
    double slope = hypot(across - count, down - count) / step;
    return (Witness){count, slope < STEEPEST ? 0.02 + slope / 32 : NO_TOLERANCE};
}
