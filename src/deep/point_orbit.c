#include "deep/point_orbit.h"

#include "base/memory.h"
#include "deep/long_values.h"
#include "scene/scene_formula.h"

#include <complex.h>
#include <stdlib.h>

typedef struct {
    Recurrence recurrence;
    Expr states[FORMULA_MAX_STATES];
    LongValues *values;
    int phase;
} Walker;

static void evaluate(Walker *walker, const Expr *roots, int count)
{
    ExprList parts = expr_closure(&walker->recurrence.pool, roots, count);
    long_values_run(walker->values, &parts, 0);
    free(parts.items);
}

static void move_to(Walker *walker, const Expr *next)
{
    evaluate(walker, next, walker->recurrence.state_count);
    long_values_move(walker->values, walker->states, next, walker->recurrence.state_count);
}

static bool walker_start(Walker *walker, const Scene *scene, const MpComplex *pixel)
{
    const Formula *formula = scene_compile(scene, &(Error){0});
    if (!formula)
        return false;
    Recurrence *recurrence = &walker->recurrence;
    recurrence_init(recurrence, formula, scene->bailout, 0);
    formula_release(formula);
    for (int state = 0; state < recurrence->state_count; state++)
        walker->states[state] = expr_state(&recurrence->pool, state);
    Expr leaf = expr_pixel(&recurrence->pool);
    walker->values = long_values_create(recurrence, mpfr_get_prec(pixel->re));
    walker->phase = 0;
    long_set(long_value(walker->values, leaf), pixel);
    move_to(walker, recurrence->start);
    return true;
}

static void walker_end(Walker *walker)
{
    long_values_destroy(walker->values);
    recurrence_release(&walker->recurrence);
}

static const MpComplex *walker_z(Walker *walker)
{
    return long_value(walker->values, walker->states[0]);
}

/* False if the formula has a test of its own, which this step fails. */
static bool walker_step(Walker *walker)
{
    const Recurrence *recurrence = &walker->recurrence;
    int test = recurrence->formula->phases[walker->phase].test;
    bool passes = true;
    if (test != NO_NODE) {
        evaluate(walker, &recurrence->of_node[test], 1);
        passes = long_is_true(walker->values, recurrence->of_node[test]);
    }
    move_to(walker, recurrence->steps[walker->phase].next);
    walker->phase = (walker->phase + 1) % recurrence->phase_count;
    return passes;
}

static double complex rounded(const MpComplex *z)
{
    return mpfr_get_d(z->re, MPFR_RNDN) + mpfr_get_d(z->im, MPFR_RNDN) * I;
}

static OrbitPoint shown(const Scene *scene, const MpComplex *z)
{
    return (OrbitPoint){creal(rounded(z)), cimag(rounded(z)), view_offset(scene, z->re, z->im)};
}

static int follow(Walker *walker, const Scene *scene, const Monitor *monitor, OrbitPoint *points,
                  int capacity)
{
    bool own_test = formula_has_own_test(walker->recurrence.formula);
    double converge = scene_converge(scene);
    int count = 0;
    for (bool going = true; going && count < capacity;) {
        double complex before = rounded(walker_z(walker));
        going = walker_step(walker);
        double complex z = rounded(walker_z(walker));
        if (!isfinite(cabs(z)))
            break;
        points[count++] = shown(scene, walker_z(walker));
        going &= own_test || (cabs(z) <= scene->bailout && cabs(z - before) >= converge);
        going &=
            monitor_report(monitor, "Following the orbit", (double)count / capacity, &(Error){0});
    }
    return count;
}

int point_orbit(const Scene *scene, Offset at, const Monitor *monitor, OrbitPoint *points,
                int capacity)
{
    if (scene_is_tuned(scene))
        return finder_orbit(scene, at, monitor, points, capacity);
    MpComplex pixel;
    /* An orbit that passes near a critical point needs twice the digits. */
    mp_complex_init(&pixel, 2 * view_precision(scene));
    view_point(scene, at, pixel.re, pixel.im);
    points[0] = shown(scene, &pixel);
    int count = 1;
    Walker walker;
    if (walker_start(&walker, scene, &pixel)) {
        count += follow(&walker, scene, monitor, points + 1, capacity - 1);
        walker_end(&walker);
    }
    mp_complex_clear(&pixel);
    return count;
}

bool point_after_round(const Scene *scene, MpComplex *point)
{
    Walker walker;
    if (!walker_start(&walker, scene, point))
        return false;
    for (int phase = 0; phase < walker.recurrence.phase_count; phase++)
        walker_step(&walker);
    long_set(point, walker_z(&walker));
    walker_end(&walker);
    return cabs(rounded(point)) <= SCENE_MAX_COORDINATE;
}

bool point_through_plane(const Scene *scene, MpComplex *point)
{
    Scene plain = scene_copy(scene);
    scene_spell_out(&plain);
    text_replace(&plain.typed.text, text_copy("pixel"));
    bool ok = point_after_round(&plain, point);
    scene_release(&plain);
    return ok;
}
