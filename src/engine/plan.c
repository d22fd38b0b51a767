#include "engine/plan.h"

#include "engine/sensitivity.h"
#include "scene/decimal.h"
#include "scene/scene_formula.h"

#include <float.h>

/* Rounding must stay well under 1/32 of a sample's spacing. */
#define SPARE_BITS 8
/* A float offset is exact up to this many bits of samples from the reference. */
#define SINGLE_LEVER_BITS 13
/* BLAs are as fine for any smaller picture as for one with this lever. */
#define LEAST_LEVER_BITS 11
#define BLA_SPARE_BITS 9 /* what a step leaves out moves a sample 1/512 of the spacing */
/* In floats, a creeping sample may lag by 2 to this power of its first, longest steps. */
#define MOST_LAG_BITS 4
/* How far a creeping orbit's steps may shrink. A Julia set's samples creep again and again. */
#define MOST_CREEP_BITS 16
#define MOST_JULIA_CREEP_BITS 10

PlanePoint plan_point(const char *re, const char *im)
{
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    decimal_to_mpfr(x, re);
    decimal_to_mpfr(y, im);
    return (PlanePoint){mpfr_get_d(x, MPFR_RNDN), mpfr_get_d(y, MPFR_RNDN)};
}

static double log2_spacing(const Scene *scene, Lattice lattice)
{
    return 1 - view_log2_zoom(scene) + log2(lattice.step);
}

/* The bits of mantissa that direct iteration needs to tell the samples apart. `lever` is log2 of
 * the least steps from the centre to a corner. */
static double position_bits(const Scene *scene, double spacing, double lever)
{
    PlanePoint centre = plan_point(scene->re, scene->im);
    double farthest = fmax(fabs(centre.x), fabs(centre.y)) + exp2(spacing + lever);
    return fmax(ceil(log2(farthest)), 0) - spacing + SPARE_BITS;
}

/* Those that it needs for the parameter of a Julia set. */
static double parameter_bits(const Scene *scene, double spacing, PlanePoint c,
                             Sensitivity sensitivity)
{
    /* The first step crowds the samples beside 0 together. */
    double size = fmax(log2(fmax(fabs(c.x), fabs(c.y))), 0);
    double crowded = size - scene->power * spacing + SPARE_BITS / 2.0;
    /* Rounding c has to be as harmless as rounding those samples, or not to matter at all. Near a
     * parabolic point it is neither, however shallow the view. */
    return fmax(crowded, fmin(crowded + sensitivity.amplification - 2,
                              size - sensitivity.margin + SPARE_BITS));
}

/* Where orbits creep, a sample that lags far behind the reference is left with a large offset,
 * whose rounding in floats is more than its steps. In a Julia set samples lag by any amount. */
static bool lags_too_far(const Scene *scene, double radius, uint64_t limit)
{
    if (radius < -DBL_MANT_DIG)
        return false;
    Sensitivity sensitivity =
        orbit_sensitivity(scene_map(scene), plan_point(scene->re, scene->im), limit);
    return sensitivity.creep > MOST_CREEP_BITS &&
           radius + sensitivity.amplification > MOST_LAG_BITS;
}

double plan_position_bits(const Scene *scene, Lattice lattice)
{
    double stretch = fabs(log2(scene->stretch));
    return position_bits(scene, log2_spacing(scene, lattice) - stretch,
                         log2(0.5 * hypot(lattice.width, lattice.height)) + 2 * stretch);
}

Plan plan_perturbed(const Scene *scene, Lattice lattice, bool doubles)
{
    double lever =
        log2(0.5 * hypot(lattice.width, lattice.height)) + 2 * fabs(log2(scene->stretch));
    return (Plan){.perturbed = true,
                  .float_bits = doubles || lever > SINGLE_LEVER_BITS ? 64 : 32,
                  .log2_epsilon = -(int)fmax(ceil(lever), LEAST_LEVER_BITS) - BLA_SPARE_BITS};
}

/* The number type for views that are beyond 24 bits. */
static int wide_bits(Precision precision, const Device *device)
{
    bool doubles =
        precision == PRECISION_DOUBLE || (precision == PRECISION_AUTO && device->fast_doubles);
    return device->two_floats && !doubles ? TWO_FLOAT_BITS : 64;
}

Plan plan_choose(const Scene *scene, const Job *job, Precision precision, const Device *device)
{
    Lattice lattice = job->lattice;
    double stretch = fabs(log2(scene->stretch));
    double spacing = log2_spacing(scene, lattice) - stretch;
    double lever = log2(0.5 * hypot(lattice.width, lattice.height)) + 2 * stretch;
    double bits = position_bits(scene, spacing, lever);
    bool wide = precision == PRECISION_DOUBLE || lever > SINGLE_LEVER_BITS;
    if (scene->julia_re) {
        PlanePoint c = plan_point(scene->julia_re, scene->julia_im);
        Sensitivity sensitivity = orbit_sensitivity(scene_map(scene), c, job->limit);
        bits = fmax(bits, parameter_bits(scene, spacing, c, sensitivity));
        wide |= sensitivity.creep > MOST_JULIA_CREEP_BITS;
    }

    if (precision != PRECISION_DOUBLE && bits <= FLT_MANT_DIG)
        return (Plan){.float_bits = 32};
    if (bits <= DBL_MANT_DIG && precision == PRECISION_AUTO && device->fast_doubles)
        return (Plan){.float_bits = 64};
    wide = wide || (!scene->julia_re && lags_too_far(scene, spacing + lever, job->limit));
    int float_bits = wide ? wide_bits(precision, device) : 32;
    if (bits <= mantissa_digits(float_bits))
        return (Plan){.float_bits = float_bits};
    return (Plan){true, float_bits, -(int)fmax(ceil(lever), LEAST_LEVER_BITS) - BLA_SPARE_BITS};
}

void plan_place(Job *job, Plan plan, const Scene *scene, Offset anchor)
{
    job->map = scene_is_tuned(scene) ? scene_map(scene) : (Map){0};
    job->julia = scene->julia_re != NULL;
    job->perturbed = plan.perturbed;
    job->float_bits = plan.float_bits;
    job->bailout = scene->bailout;

    double spacing = log2_spacing(scene, job->lattice);
    job->exponent = plan.perturbed ? (int)floor(spacing) : 0;
    double unit = exp2(spacing - job->exponent);
    Matrix matrix = view_matrix(scene);
    job->right = (PlanePoint){matrix.xx * unit, matrix.yx * unit};
    job->up = (PlanePoint){matrix.xy * unit, matrix.yy * unit};
    if (plan.perturbed) {
        double u = -anchor.x / job->lattice.step;
        double v = -anchor.y / job->lattice.step;
        job->origin =
            (PlanePoint){u * job->right.x + v * job->up.x, u * job->right.y + v * job->up.y};
        job->parameter = (PlanePoint){0, 0};
    } else {
        job->origin = plan_point(scene->re, scene->im);
        job->parameter =
            job->julia ? plan_point(scene->julia_re, scene->julia_im) : (PlanePoint){0, 0};
    }
}

const char *plan_name(Plan plan)
{
    if (plan.float_bits == TWO_FLOAT_BITS)
        return plan.perturbed ? "perturbed two-float" : "two-float";
    if (plan.perturbed)
        return plan.float_bits == 32 ? "perturbed float" : "perturbed double";
    return plan.float_bits == 32 ? "float" : "double";
}
