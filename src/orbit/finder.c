#include "orbit/finder.h"

#include "orbit/period_search.h"
#include "scene/decimal.h"

#include <inttypes.h>
#include <math.h>

#define ROUND MPFR_RNDN
/* Beyond those that the minibrot's zoom needs, so that one can zoom into it from there. */
#define EXTRA_DIGITS 15
/* A period is one step of the minibrot's own, and the whole set looks sharp with this many. */
#define PERIODS_IN_LIMIT 1000
/* Leaves a tenth of the picture's height free round the minibrot. */
#define LOG2_MARGIN 0.15
/* Less than this moves no pixel of an ordinary picture by more than one. */
#define LEAST_STRETCH 1.001
/* An angle is rounded to 1 / this of a degree, so that 0 and 90 come out as such. */
#define ANGLE_RESOLUTION 1e12
/* For its skew, an orbit is followed this far, or to the scene's own limit if that is higher. */
#define LEAST_ORBIT_LIMIT 30000000
/* An orbit that the formula has contracted this much is settling on a cycle. */
#define LOG2_SETTLED_GAIN (-40)
/* An orbit this far out has left the last pattern behind. */
#define SKEW_ESCAPE_RADIUS 1e3
#define DEGREES_PER_RADIAN (180 / M_PI)

static uint64_t orbit_limit(const Scene *scene)
{
    return scene->iterations > LEAST_ORBIT_LIMIT ? scene->iterations : LEAST_ORBIT_LIMIT;
}

/* The end of an orbit cannot be foreseen, so its progress goes by the logarithm. */
static bool report_orbit(const TangentOrbit *orbit, uint64_t limit, const Monitor *monitor,
                         const char *stage, Error *err)
{
    return tangent_orbit_report(orbit, monitor, stage,
                                log((double)orbit->count) / log((double)limit), err);
}

static bool orbit_has_ended(const TangentOrbit *orbit)
{
    return has_escaped(orbit->z, SKEW_ESCAPE_RADIUS) || orbit->log2_gain < LOG2_SETTLED_GAIN;
}

/* As a map of complex numbers the Jacobian is a * d + b * conj(d). It magnifies by |a| + |b| in one
 * direction and ||a| - |b|| across that, which is where the view must reach further. */
void finder_undo_skew(Scene *scene, const Jacobian *jacobian)
{
    const Matrix *m = &jacobian->matrix;
    Offset a = {(m->xx + m->yy) / 2, (m->yx - m->xy) / 2};
    Offset b = {(m->xx - m->yy) / 2, (m->yx + m->xy) / 2};
    double stretch = (hypot(a.x, a.y) + hypot(b.x, b.y)) / sqrt(fabs(jacobian->determinant));
    double angle = (atan2(-b.y, -b.x) - atan2(a.y, a.x)) / 2;
    bool skewed = stretch > LEAST_STRETCH;
    scene->stretch = skewed ? fmin(stretch, SCENE_MAX_STRETCH) : 1;
    double degrees = remainder(angle * DEGREES_PER_RADIAN, 180);
    scene->stretch_angle = skewed ? round(degrees * ANGLE_RESOLUTION) / ANGLE_RESOLUTION + 0.0 : 0;
}

void finder_stop_short(Scene *framed, const Scene *from, int power, double depth)
{
    double log2_zoom = view_log2_zoom(framed);
    double descent = log2_zoom - view_log2_zoom(from);
    /* At higher powers a pattern is repeated `power` times, and that much nearer the end. */
    if (depth > 0 && depth < 1 && descent > 0)
        view_set_log2_zoom(framed, log2_zoom - descent * pow(1 - depth, log2(power)));
}

Scene finder_frame(const Scene *from, const Nucleus *nucleus, Map map, double depth)
{
    Scene scene = scene_copy(from);
    if (map.re != FOLD_KEEP || map.im != FOLD_KEEP)
        finder_undo_skew(&scene, &nucleus->jacobian);
    /* The whole set lies within 2^(1 / (power - 1)) of its nucleus. */
    double log2_half_height = nucleus->log2_size + 1.0 / (map.power - 1) + LOG2_MARGIN;
    double log2_zoom = 1 - log2_half_height;
    view_set_log2_zoom(&scene, log2_zoom);
    view_set_centre(&scene, nucleus->c.re, nucleus->c.im, EXTRA_DIGITS);
    finder_stop_short(&scene, from, map.power, depth);
    double enough = fmin((double)nucleus->period * PERIODS_IN_LIMIT, SCENE_MAX_ITERATIONS);
    if (scene.iterations != 0 && (double)scene.iterations < enough)
        scene.iterations = (uint64_t)enough;
    return scene;
}

static bool explain_none(const LowestPeriod *lowest, const PeriodSearchDesc *box, Error *err)
{
    const char *where = box->round ? "near there" : "in this view";
    if (lowest->proved)
        return error_set(err, ERROR_FAILED, "there is no minibrot or bulb with its nucleus %s",
                         where);
    return error_set(err, ERROR_FAILED,
                     "found no minibrot or bulb %s; any that is there has a period of at least "
                     "%" PRIu64,
                     where, lowest->least_period);
}

bool finder_minibrot(const Scene *scene, const FindDesc *desc, const Monitor *monitor,
                     Minibrot *found, Error *err)
{
    if (scene->julia_re)
        return error_set(err, ERROR_FAILED,
                         "a Julia set has no minibrots; they are in the parameter plane");
    PeriodSearchDesc box = {.scene = scene,
                            .half_size = {(double)scene->width / scene->height, 1},
                            .round = desc->radius > 0,
                            .limit = MOST_PERIOD,
                            .crew = desc->crew};
    if (box.round) {
        box.middle = desc->near;
        box.half_size = (Offset){desc->radius, desc->radius};
    }
    LowestPeriod lowest;
    const Nucleus *nucleus = &lowest.nucleus;
    bool ok = period_search(&box, monitor, &lowest, err) &&
              (nucleus->period || explain_none(&lowest, &box, err));
    if (ok)
        *found = (Minibrot){.scene = finder_frame(scene, nucleus, scene_map(scene), desc->depth),
                            .period = nucleus->period,
                            .power = scene_map(scene).power,
                            .bulb = nucleus->bulb,
                            .proved_lowest = lowest.proved};
    mp_complex_clear(&lowest.nucleus.c);
    return ok;
}

/* The patterns on the screen are those that the view's image meets when it is at its largest, up to
 * the size of the whole set. */
static bool widest_jacobian(const Scene *scene, const Monitor *monitor, Jacobian *widest,
                            Error *err)
{
    MpComplex centre;
    mp_complex_init(&centre, view_precision(scene));
    view_point(scene, (Offset){0, 0}, centre.re, centre.im);
    TangentOrbit orbit;
    tangent_orbit_init(&orbit, scene_map(scene), &centre, NUCLEUS_SPARE_BITS - 1);
    mp_complex_clear(&centre);
    double log2_zoom = view_log2_zoom(scene);
    uint64_t limit = orbit_limit(scene);
    bool ok = true;
    while (ok && orbit.count < limit && !orbit_has_ended(&orbit) &&
           jacobian_log2_scale(widest) < log2_zoom) {
        tangent_orbit_step(&orbit);
        Jacobian jacobian = tangent_orbit_jacobian(&orbit);
        if (jacobian_log2_scale(&jacobian) > jacobian_log2_scale(widest))
            *widest = jacobian;
        ok = report_orbit(&orbit, limit, monitor, "Measuring the skew", err);
    }
    tangent_orbit_clear(&orbit);
    return ok;
}

bool finder_unskew(Scene *scene, const Monitor *monitor, Error *err)
{
    Jacobian jacobian = {.matrix = {1, 0, 0, 1}, .determinant = 1};
    Map map = scene_map(scene);
    /* The derivative by z is never skewed, and a Julia set has no other. */
    bool may_be_skewed = !scene->julia_re && (map.re != FOLD_KEEP || map.im != FOLD_KEEP);
    if (may_be_skewed && !widest_jacobian(scene, monitor, &jacobian, err))
        return false;
    finder_undo_skew(scene, &jacobian);
    return true;
}

static void set_parameter(MpComplex *c, const Scene *scene, Offset at)
{
    if (scene->julia_re) {
        decimal_to_mpfr(c->re, scene->julia_re);
        decimal_to_mpfr(c->im, scene->julia_im);
    } else {
        view_point(scene, at, c->re, c->im);
    }
}

int finder_orbit(const Scene *scene, Offset at, const Monitor *monitor, OrbitPoint *points,
                 int capacity)
{
    /* A Julia set's orbit may pass near 0, where the power multiplies the digits that matter. */
    mpfr_prec_t precision = view_precision(scene) * (scene->julia_re ? scene->power : 1);
    MpComplex c;
    MpComplex z;
    mp_complex_init(&c, precision);
    mp_complex_init(&z, precision);
    set_parameter(&c, scene, at);
    view_point(scene, at, z.re, z.im);
    StepperDesc desc = {.map = scene_map(scene),
                        .c_re = c.re,
                        .c_im = c.im,
                        .start_re = z.re,
                        .start_im = z.im,
                        .escape_radius = scene->bailout,
                        .most_bits = precision};
    Stepper *stepper = stepper_create(&desc);
    uint64_t steps_between_reports = stepper_steps_between_reports(&desc);
    Error stopped = {0};
    int count = 0;
    while (count < capacity) {
        points[count++] = (OrbitPoint){mpfr_get_d(z.re, ROUND), mpfr_get_d(z.im, ROUND),
                                       view_offset(scene, z.re, z.im)};
        if (has_escaped(stepper_point(stepper), scene->bailout))
            break;
        if ((uint64_t)(count - 1) % steps_between_reports == 0 &&
            !monitor_report(monitor, "Following the orbit", (double)count / capacity, &stopped))
            break;
        stepper_step(stepper, precision);
        stepper_get(stepper, &z);
    }
    stepper_destroy(stepper);
    mp_complex_clear(&c);
    mp_complex_clear(&z);
    return count;
}
