#include "engine/critical.h"

#include "base/clock.h"
#include "engine/plan.h"
#include "kernel/walk/map.h"
#include "scene/scene_formula.h"

/* A tenth of a second. No picture could afford to wait for samples that take much longer. */
#define MOST_STEPS (1U << 25)
/* Scouts see any passage within two of these for themselves. */
#define PIECE_STEPS (1U << 15)

/* These bound squared magnitudes. A creeping orbit's derivative falls faster than 1 / steps, and
 * rises again once it is past. In a Siegel disc or in chaos, its peaks do not fall. */
#define ESCAPED 1e4
#define CREEPING 0x1p-12
#define RECOVERED 0x1p8
#define ATTRACTED 0x1p-200
#define CHAOTIC 0x1p200

CriticalOrbit critical_orbit(const Scene *scene)
{
    if (!scene->julia_re || !scene_is_tuned(scene))
        return (CriticalOrbit){0};
    PlanePoint c = plan_point(scene->julia_re, scene->julia_im);
    return (CriticalOrbit){.running = true,
                           .map = scene_map(scene),
                           .c = {c.x, c.y},
                           .z = {c.x, c.y},
                           .slope = {1, 0},
                           .least_peak = INFINITY};
}

/* Returns the peak of the slope's norm. Infinity if the orbit escapes, and 0 if it is attracted. */
__attribute__((flatten)) static double follow_a_piece(CriticalOrbit *orbit)
{
    Map map = orbit->map;
    Shape shape = map_shape(map);
    Pair c = pair(orbit->c.re, orbit->c.im);
    Pair z = pair(orbit->z.re, orbit->z.im);
    Pair slope = pair(orbit->slope.re, orbit->slope.im);
    double peak = 0;
    for (uint32_t step = 0; step < PIECE_STEPS; step++) {
        double norm = pair_norm(slope);
        if (norm < ATTRACTED)
            return 0;
        if (!(norm < CHAOTIC && pair_norm(z) < ESCAPED))
            return INFINITY;
        peak = norm > peak ? norm : peak;
        slope = map_tangent(map, shape, z, pair_mul(z, z), slope);
        z = map_step(map, shape, z, c);
    }
    orbit->z.re = z.x;
    orbit->z.im = z.y;
    orbit->slope.re = slope.x;
    orbit->slope.im = slope.y;
    return peak;
}

void critical_orbit_advance(CriticalOrbit *orbit, double budget_ms)
{
    double deadline = clock_ms() + budget_ms;
    do {
        double peak = follow_a_piece(orbit);
        bool first = orbit->steps == 0;
        orbit->steps += PIECE_STEPS;
        if (peak > RECOVERED * orbit->least_peak && orbit->least_peak < orbit->most_peak)
            orbit->passage = orbit->steps;
        orbit->running = peak > 0 && isfinite(peak) && !orbit->passage &&
                         orbit->steps < MOST_STEPS &&
                         (first || fmin(peak, orbit->least_peak) < CREEPING * orbit->most_peak);
        orbit->most_peak = fmax(orbit->most_peak, peak);
        orbit->least_peak = fmin(orbit->least_peak, peak);
    } while (orbit->running && clock_ms() < deadline);
}
