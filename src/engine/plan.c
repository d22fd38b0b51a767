#include "engine/plan.h"

#include "kernel/walk/map.h"
#include "scene/decimal.h"

/* Rounding must stay well under 1/32 of a sample's spacing. */
#define SPARE_BITS 8
/* A float offset is exact up to this many bits of samples from the reference. */
#define SINGLE_LEVER_BITS 13
/* Skips are as fine for any smaller picture as for one with this lever. */
#define LEAST_LEVER_BITS 11
#define SKIP_SPARE_BITS 9
#define SENSITIVITY_STEPS 4096

static Point read_point(const char *re, const char *im)
{
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    decimal_to_mpfr(x, re);
    decimal_to_mpfr(y, im);
    return (Point){mpfr_get_d(x, MPFR_RNDN), mpfr_get_d(y, MPFR_RNDN)};
}

/* What rounding a Julia parameter does to the orbit of 0. Both are log2. */
typedef struct {
    double margin;        /* how far it can move before the count changes by about 1 */
    double amplification; /* of the same error, were it made in the first step alone */
} Sensitivity;

static Sensitivity parameter_sensitivity(Map map, Point parameter)
{
    Shape shape = map_shape(map);
    Pair c = pair(parameter.x, parameter.y);
    Pair z = c;
    Pair by_c = pair(1, 0);
    Pair by_z = by_c;
    double margin = -INFINITY;
    double ratio = 1;
    for (int step = 0; step < SENSITIVITY_STEPS && pair_norm(by_c) < 0x1p200; step++) {
        if (pair_norm(z) > 1e4) {
            margin = 0.5 * log2(pair_norm(z) / pair_norm(by_c)) + log2(0.5 * log(pair_norm(z)));
            break;
        }
        if (pair_norm(by_z) < 0x1p-60)
            return (Sensitivity){-log2(step), INFINITY};
        ratio = fmax(ratio, pair_norm(by_c) / pair_norm(by_z));
        Pair square = pair_mul(z, z);
        by_c = pair_add(map_tangent(map, shape, z, square, by_c), pair(1, 0));
        by_z = map_tangent(map, shape, z, square, by_z);
        z = map_step(map, shape, z, c);
    }
    return (Sensitivity){margin, 0.5 * log2(ratio)};
}

static double log2_spacing(const Scene *scene, Lattice lattice)
{
    return 1 - view_log2_zoom(scene) + log2(lattice.step);
}

/* The bits of mantissa that direct iteration needs. `lever` is log2 of the samples from the centre
 * to a corner. */
static double direct_bits(const Scene *scene, Lattice lattice, double lever)
{
    double stretch = fabs(log2(scene->stretch));
    double spacing = log2_spacing(scene, lattice) - stretch;
    if (spacing < -64)
        return INFINITY;
    Point centre = read_point(scene->re, scene->im);
    double farthest = fmax(fabs(centre.x), fabs(centre.y)) + exp2(spacing + lever);
    double bits = fmax(ceil(log2(farthest)), 0) - spacing + SPARE_BITS;
    if (!scene->julia_re)
        return bits;
    /* The first step crowds the samples beside 0 together. */
    Point c = read_point(scene->julia_re, scene->julia_im);
    double size = fmax(log2(fmax(fabs(c.x), fabs(c.y))), 0);
    double crowded = size - scene->power * spacing + SPARE_BITS / 2.0;
    /* Rounding c has to be as harmless as rounding those samples, or not to matter at all. Near a
     * parabolic point it is neither, however shallow the view. */
    Sensitivity sensitivity = parameter_sensitivity(scene_map(scene), c);
    double steady =
        fmin(crowded + sensitivity.amplification - 2, size - sensitivity.margin + SPARE_BITS);
    return fmax(bits, fmax(crowded, steady));
}

Plan plan_choose(const Scene *scene, Lattice lattice, Precision precision, bool fast_doubles)
{
    double lever =
        log2(0.5 * hypot(lattice.width, lattice.height)) + 2 * fabs(log2(scene->stretch));
    double bits = direct_bits(scene, lattice, lever);
    if (precision != PRECISION_DOUBLE && bits <= 24)
        return (Plan){.float_bits = 32};

    bool doubles = precision == PRECISION_DOUBLE || lever > SINGLE_LEVER_BITS;
    if (bits <= 53 && (doubles || (precision == PRECISION_AUTO && fast_doubles)))
        return (Plan){.float_bits = 64};
    return (Plan){true, doubles ? 64 : 32,
                  -(int)fmax(ceil(lever), LEAST_LEVER_BITS) - SKIP_SPARE_BITS};
}

void plan_place(Job *job, Plan plan, const Scene *scene, Offset anchor)
{
    job->map = scene_map(scene);
    job->julia = scene->julia_re != NULL;
    job->perturbed = plan.perturbed;
    job->float_bits = plan.float_bits;
    job->bailout = scene->bailout;

    double spacing = log2_spacing(scene, job->lattice);
    job->exponent = plan.perturbed ? (int)floor(spacing) : 0;
    double unit = exp2(spacing - job->exponent);
    Matrix matrix = view_matrix(scene);
    job->right = (Point){matrix.xx * unit, matrix.yx * unit};
    job->up = (Point){matrix.xy * unit, matrix.yy * unit};
    if (plan.perturbed) {
        double u = -anchor.x / job->lattice.step;
        double v = -anchor.y / job->lattice.step;
        job->origin = (Point){u * job->right.x + v * job->up.x, u * job->right.y + v * job->up.y};
        job->parameter = (Point){0, 0};
    } else {
        job->origin = read_point(scene->re, scene->im);
        job->parameter = job->julia ? read_point(scene->julia_re, scene->julia_im) : (Point){0, 0};
    }
}

const char *plan_name(Plan plan)
{
    if (plan.perturbed)
        return plan.float_bits == 32 ? "perturbed float" : "perturbed double";
    return plan.float_bits == 32 ? "float" : "double";
}
