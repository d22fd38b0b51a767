#include "support/oracle.h"

#include "base/memory.h"
#include "scene/decimal.h"
#include "scene/scene_formula.h"
#include "support/oracle_text.h"

#include <complex.h>
#include <mpfr.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_TOLERANCE 0.02
#define POSITION_TOLERANCE (1.0 / 32)
/* A typed formula's count lies within a half of this oracle's. */
#define WHOLE_COUNT_TOLERANCE 0.52
/* Enough for an orbit that passes near a double critical point. */
#define TYPED_DIGITS_FACTOR 3
#define SHORT_STEP 0.01
#define RING_POINTS 8

typedef struct {
    int x, y;
    double count, tolerance;
} OracleSample;

struct OracleSamples {
    int width, count;
    OracleSample samples[];
};

static void place(const Scene *scene, double x, double y, mpfr_t re, mpfr_t im)
{
    double complex p =
        ((x - scene->width / 2.0) + I * (scene->height / 2.0 - y)) * 4 / scene->height;
    p = cexp(I * scene->rotate * M_PI / 180) * (scene->mirror ? conj(p) : p);
    double complex along = cexp(I * scene->stretch_angle * M_PI / 180);
    p /= along;
    p = along * (creal(p) * scene->stretch + I * cimag(p) / scene->stretch);

    mpfr_t offset;
    mpfr_init2(offset, 64);
    for (int part = 0; part < 2; part++) {
        mpfr_set_str(offset, scene->zoom, 10, MPFR_RNDN);
        mpfr_d_div(offset, part ? cimag(p) : creal(p), offset, MPFR_RNDN);
        mpfr_ptr coordinate = part ? im : re;
        mpfr_set_str(coordinate, part ? scene->im : scene->re, 10, MPFR_RNDN);
        mpfr_add(coordinate, coordinate, offset, MPFR_RNDN);
    }
    mpfr_clear(offset);
}

static mpfr_prec_t precision_for(const Scene *scene)
{
    MPFR_DECL_INIT(zoom, 64);
    mpfr_set_str(zoom, scene->zoom, 10, MPFR_RNDN);
    return labs(mpfr_get_exp(zoom)) + 96;
}

/* Replaces (x, y) with the formula's value there, less c. */
static void apply_formula(const Scene *scene, mpfr_t x, mpfr_t y, mpfr_t scratch[3])
{
    const char *name = formulas[scene->formula].name;
    if (strcmp(name, "burning-ship") == 0) {
        mpfr_abs(x, x, MPFR_RNDN);
        mpfr_abs(y, y, MPFR_RNDN);
    } else if (strcmp(name, "tricorn") == 0) {
        mpfr_neg(y, y, MPFR_RNDN);
    }
    mpfr_set(scratch[0], x, MPFR_RNDN);
    mpfr_set(scratch[1], y, MPFR_RNDN);
    for (int k = 1; k < scene->power; k++) {
        mpfr_fmms(scratch[2], x, scratch[0], y, scratch[1], MPFR_RNDN);
        mpfr_fmma(y, x, scratch[1], y, scratch[0], MPFR_RNDN);
        mpfr_swap(x, scratch[2]);
    }
    if (strcmp(name, "celtic") == 0)
        mpfr_abs(x, x, MPFR_RNDN);
}

typedef struct {
    mpfr_t z[2], c[2], scratch[3];
} Path;

static void orbit_start(Path *orbit, const Scene *scene, mpfr_t re, mpfr_t im)
{
    mpfr_inits2(mpfr_get_prec(re), orbit->z[0], orbit->z[1], orbit->c[0], orbit->c[1],
                orbit->scratch[0], orbit->scratch[1], orbit->scratch[2], (mpfr_ptr)NULL);
    mpfr_t *varied = scene->julia_re ? orbit->z : orbit->c;
    mpfr_t *fixed = scene->julia_re ? orbit->c : orbit->z;
    mpfr_set(varied[0], re, MPFR_RNDN);
    mpfr_set(varied[1], im, MPFR_RNDN);
    mpfr_set_str(fixed[0], scene->julia_re ? scene->julia_re : "0", 10, MPFR_RNDN);
    mpfr_set_str(fixed[1], scene->julia_re ? scene->julia_im : "0", 10, MPFR_RNDN);
}

static void orbit_step(Path *orbit, const Scene *scene)
{
    apply_formula(scene, orbit->z[0], orbit->z[1], orbit->scratch);
    mpfr_add(orbit->z[0], orbit->z[0], orbit->c[0], MPFR_RNDN);
    mpfr_add(orbit->z[1], orbit->z[1], orbit->c[1], MPFR_RNDN);
}

static void orbit_end(Path *orbit)
{
    mpfr_clears(orbit->z[0], orbit->z[1], orbit->c[0], orbit->c[1], orbit->scratch[0],
                orbit->scratch[1], orbit->scratch[2], (mpfr_ptr)NULL);
}

/* NaN if the orbit's derivative falls below 2^least_growth. */
static double count_with(const Scene *scene, double x, double y, mpfr_prec_t precision,
                         double least_growth)
{
    mpfr_t re;
    mpfr_t im;
    mpfr_inits2(precision, re, im, (mpfr_ptr)NULL);
    place(scene, x, y, re, im);
    Path orbit;
    orbit_start(&orbit, scene, re, im);
    double count = INFINITY;
    double growth = 0;
    for (uint64_t n = 0; n <= scene->iterations && isinf(count); n++) {
        double radius = hypot(mpfr_get_d(orbit.z[0], MPFR_RNDN), mpfr_get_d(orbit.z[1], MPFR_RNDN));
        growth += log2(scene->power) + (scene->power - 1) * log2(radius);
        if (radius > scene->bailout)
            count = (double)n - log(log(radius) / log(scene->bailout)) / log(scene->power);
        else if (growth < least_growth)
            count = NAN;
        orbit_step(&orbit, scene);
    }
    orbit_end(&orbit);
    mpfr_clears(re, im, (mpfr_ptr)NULL);
    return count;
}

/* The number of steps, or infinity. `last` is |z| after the last, or its length if the orbit
 * converged. */
static double typed_steps(const Scene *scene, double x, double y, double *last)
{
    Big point;
    big_init(&point, TYPED_DIGITS_FACTOR * precision_for(scene));
    place(scene, x, y, point.re, point.im);
    TextOrbit *orbit = text_orbit_start(scene, point.re, point.im);
    uint64_t n = 0;
    for (bool going = true; going && ++n <= scene->iterations;) {
        big_set(&point, text_orbit_z(orbit));
        going = text_orbit_step(orbit);
    }
    big_operate(&point, "-", &point, text_orbit_z(orbit));
    bool converged = n <= scene->iterations && big_modulus(&point) < SHORT_STEP;
    *last = big_modulus(converged ? &point : text_orbit_z(orbit));
    text_orbit_end(orbit);
    big_clear(&point);
    return n <= scene->iterations ? (double)n : INFINITY;
}

bool oracle_is_steady(const Scene *scene, double x, double y)
{
    double last = 0;
    double steps = typed_steps(scene, x, y, &last);
    for (int i = 0; i < RING_POINTS; i++) {
        double complex move = POSITION_TOLERANCE * cexp(2 * M_PI * I * 3 * i / RING_POINTS);
        double other = 0;
        /* Among chaotic orbits that stay, there may be a few that leave. */
        if (typed_steps(scene, x + creal(move), y + cimag(move), &other) != steps ||
            (isinf(steps) && fabs(other - last) > SHORT_STEP))
            return false;
    }
    return true;
}

Offset oracle_away(const Scene *scene, double x, double y)
{
    const double nudge = 0x1p-20;
    double last[3];
    double steps = typed_steps(scene, x, y, &last[0]);
    if (typed_steps(scene, x + nudge, y, &last[1]) != steps ||
        typed_steps(scene, x, y - nudge, &last[2]) != steps)
        return (Offset){NAN, NAN};
    Offset slope = {log(last[1] / last[0]) / nudge, log(last[2] / last[0]) / nudge};
    double length = log(last[0]) / (slope.x * slope.x + slope.y * slope.y);
    return (Offset){length * slope.x, length * slope.y};
}

double oracle_count(const Scene *scene, double x, double y)
{
    double last = 0;
    if (!scene_is_tuned(scene))
        return typed_steps(scene, x, y, &last) - 0.5;
    /* A point of a Julia set that passes near 0 needs `power` times the digits. */
    mpfr_prec_t precision = precision_for(scene);
    double count = count_with(scene, x, y, precision, scene->julia_re ? -32 : -INFINITY);
    return isnan(count) ? count_with(scene, x, y, scene->power * precision, -INFINITY) : count;
}

/* z after `steps` + 1, less z after `steps`. */
static void last_move(const Scene *scene, int steps, mpfr_t re, mpfr_t im, mpfr_t move[2])
{
    TextOrbit *orbit = text_orbit_start(scene, re, im);
    const Big *z = text_orbit_z(orbit);
    for (int n = 0; n < steps; n++)
        text_orbit_step(orbit);
    mpfr_set(move[0], z->re, MPFR_RNDN);
    mpfr_set(move[1], z->im, MPFR_RNDN);
    text_orbit_step(orbit);
    mpfr_sub(move[0], z->re, move[0], MPFR_RNDN);
    mpfr_sub(move[1], z->im, move[1], MPFR_RNDN);
    text_orbit_end(orbit);
}

void oracle_centre_on_boundary(Scene *scene, int steps)
{
    const double nudge = 0x1p-60;
    mpfr_prec_t precision = scene->power * precision_for(scene);
    mpfr_t at[2];
    mpfr_t move[2];
    mpfr_t nudged[2];
    mpfr_inits2(precision, at[0], at[1], move[0], move[1], nudged[0], nudged[1], (mpfr_ptr)NULL);
    mpfr_set_str(at[0], scene->re, 10, MPFR_RNDN);
    mpfr_set_str(at[1], scene->im, 10, MPFR_RNDN);
    /* Newton's method with a Jacobian in doubles, which gains some 45 bits a round. */
    for (long round = 0; round < 30 + precision / 40; round++) {
        double slope[2][2];
        last_move(scene, steps, at[0], at[1], move);
        for (int by = 0; by < 2; by++) {
            mpfr_add_d(at[by], at[by], nudge, MPFR_RNDN);
            last_move(scene, steps, at[0], at[1], nudged);
            mpfr_sub_d(at[by], at[by], nudge, MPFR_RNDN);
            for (int part = 0; part < 2; part++) {
                mpfr_sub(nudged[part], nudged[part], move[part], MPFR_RNDN);
                slope[part][by] = mpfr_get_d(nudged[part], MPFR_RNDN) / nudge;
            }
        }
        double determinant = slope[0][0] * slope[1][1] - slope[0][1] * slope[1][0];
        for (int part = 0; part < 2; part++) {
            int other = 1 - part;
            mpfr_mul_d(nudged[0], move[part], slope[other][other] / determinant, MPFR_RNDN);
            mpfr_mul_d(nudged[1], move[other], slope[part][other] / determinant, MPFR_RNDN);
            mpfr_sub(at[part], at[part], nudged[0], MPFR_RNDN);
            mpfr_add(at[part], at[part], nudged[1], MPFR_RNDN);
        }
    }
    text_replace(&scene->re, decimal_from_places(at[0], precision * 3 / 10));
    text_replace(&scene->im, decimal_from_places(at[1], precision * 3 / 10));
    mpfr_clears(at[0], at[1], move[0], move[1], nudged[0], nudged[1], (mpfr_ptr)NULL);
}

/* NaN if the pixel is so near the boundary that moving it within the tolerance can give any count.
 */
static double tolerance_at(const Scene *scene, OracleSample sample)
{
    double right = oracle_count(scene, sample.x + 0.5 + POSITION_TOLERANCE, sample.y + 0.5);
    double below = oracle_count(scene, sample.x + 0.5, sample.y + 0.5 + POSITION_TOLERANCE);
    if (isinf(sample.count))
        return isinf(right) && isinf(below) ? 0 : NAN;
    if (!scene_is_tuned(scene))
        return right == sample.count && below == sample.count ? WHOLE_COUNT_TOLERANCE : NAN;
    double change = hypot(right - sample.count, below - sample.count);
    return change < 0.15 ? COUNT_TOLERANCE + change : NAN;
}

OracleSamples *oracle_sample(const Scene *scene, int count)
{
    OracleSamples *all = memory_zeroed(1, sizeof *all + (size_t)count * sizeof *all->samples);
    all->width = scene->width;
    all->count = count;
    for (int i = 0; i < count; i++) {
        OracleSample *sample = &all->samples[i];
        sample->x = (int)(fmod(0.5 + i * 0.7548776662, 1) * scene->width);
        sample->y = (int)(fmod(0.5 + i * 0.5698402910, 1) * scene->height);
        sample->count = oracle_count(scene, sample->x + 0.5, sample->y + 0.5);
        sample->tolerance = tolerance_at(scene, *sample);
    }
    return all;
}

uint8_t *oracle_marks(const OracleSamples *samples, const Scene *scene)
{
    uint8_t *marks = memory_zeroed((size_t)scene->width, (size_t)scene->height);
    for (int i = 0; i < samples->count; i++)
        marks[samples->samples[i].y * scene->width + samples->samples[i].x] = 1;
    return marks;
}

Verdict oracle_judge(const OracleSamples *samples, const Count *counts)
{
    Verdict verdict = {0};
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < samples->count; i++) {
        OracleSample want = samples->samples[i];
        if (isnan(want.tolerance))
            continue;
        double got =
            count_to_double(counts[(size_t)want.y * (size_t)samples->width + (size_t)want.x]);
        verdict.judged++;
        if (!(got == want.count || fabs(got - want.count) <= want.tolerance)) {
            verdict.wrong++;
            fprintf(stderr, "pixel (%d, %d) is %.4f, and should be %.4f within %.4f\n", want.x,
                    want.y, got, want.count, want.tolerance);
        }
        if (isfinite(want.count)) {
            verdict.escaped++;
            least = fmin(least, want.count);
            most = fmax(most, want.count);
        }
    }
    verdict.spread = most - least;
    return verdict;
}
