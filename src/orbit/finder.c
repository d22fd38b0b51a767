#include "orbit/finder.h"

#include "orbit/nucleus.h"
#include "scene/decimal.h"

#include <math.h>

#define ROUND MPFR_RNDN
#define EXTRA_DIGITS 15
#define PERIODS_IN_LIMIT 1000
/* An orbit is followed this far, or to the scene's own limit if that is higher. */
#define LEAST_ORBIT_LIMIT 30000000
/* An orbit that the formula has contracted this much is settling on a cycle. */
#define LOG2_SETTLED_GAIN (-40)
#define GUESSES_PER_START 4
#define FINEST_GRID 9
#define DEGREES_PER_RADIAN (180 / M_PI)

typedef struct {
    const Scene *scene;
    const Monitor *monitor;
    Matrix to_screen;
    double log2_half_height;
    Offset middle, half_size; /* the box that is searched */
    bool round;               /* only the disc within it counts */
    uint64_t limit;
    Nucleus best; /* its period is 0 until there is one */
    bool settled; /* further starts would add nothing */
} Search;

static uint64_t orbit_limit(const Scene *scene)
{
    return scene->iterations > LEAST_ORBIT_LIMIT ? scene->iterations : LEAST_ORBIT_LIMIT;
}

/* The end of an orbit cannot be foreseen, so its progress goes by the logarithm. */
static bool report_orbit(const Tracer *tracer, uint64_t limit, const Monitor *monitor,
                         const char *stage, Error *err)
{
    return tracer_report(tracer, monitor, stage, log((double)tracer->count) / log((double)limit),
                         err);
}

static bool orbit_has_ended(const Tracer *tracer)
{
    return tracer_beyond(tracer, 1e3) || tracer->log2_gain < LOG2_SETTLED_GAIN;
}

static Search search_begin(const Scene *scene, const FindDesc *desc, const Monitor *monitor)
{
    Search search = {
        .scene = scene,
        .monitor = monitor,
        .to_screen = view_inverse(scene),
        .log2_half_height = 1 - view_log2_zoom(scene),
        .half_size = {(double)scene->width / scene->height, 1},
        .round = desc->radius > 0,
        .limit = orbit_limit(scene),
    };
    if (search.round) {
        search.middle = desc->near;
        search.half_size = (Offset){desc->radius, desc->radius};
    }
    point_init(&search.best.c, MPFR_PREC_MIN);
    return search;
}

static bool search_covers(const Search *search, Offset offset)
{
    double x = fabs(offset.x - search->middle.x) / search->half_size.x;
    double y = fabs(offset.y - search->middle.y) / search->half_size.y;
    return search->round ? hypot(x, y) <= 1 : x <= 1 && y <= 1;
}

/* Where on the screen z would be 0, if it were linear in c. */
static Offset predict_zero(const Search *search, Tracer *tracer, Offset start)
{
    Slope slope = tracer_slope(tracer);
    long exponents[2] = {0};
    double re = mpfr_get_d_2exp(&exponents[0], tracer->z.re, ROUND);
    double im = mpfr_get_d_2exp(&exponents[1], tracer->z.im, ROUND);
    double shift = -(double)slope.exponent - search->log2_half_height;
    re *= exp2(fmin((double)exponents[0] + shift, 500));
    im *= exp2(fmin((double)exponents[1] + shift, 500));
    double x = (slope.matrix.yy * re - slope.matrix.xy * im) / slope.determinant;
    double y = (slope.matrix.xx * im - slope.matrix.yx * re) / slope.determinant;
    Offset step = matrix_apply(search->to_screen, (Offset){x, y});
    return (Offset){start.x - step.x, start.y - step.y};
}

static double distance(Offset a, Offset b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

/* Keeps the nucleus that Newton's method reaches from the tracer's c, if it is in the box. */
static bool try_period(Search *search, const Tracer *tracer, Offset predicted, Error *err)
{
    Nucleus nucleus = {.period = tracer->count};
    point_init(&nucleus.c, mpfr_get_prec(tracer->c.re));
    mpfr_set(nucleus.c.re, tracer->c.re, ROUND);
    mpfr_set(nucleus.c.im, tracer->c.im, ROUND);
    double extent = hypot(search->half_size.x, search->half_size.y);
    double stretch = fmax(search->scene->stretch, 1 / search->scene->stretch);
    double log2_reach = search->log2_half_height + log2(4 * extent * stretch);
    NucleusResult result = nucleus_refine(&nucleus, tracer->map, log2_reach, search->monitor, err);
    if (result == NUCLEUS_FOUND) {
        Offset offset = view_offset(search->scene, nucleus.c.re, nucleus.c.im);
        if (search_covers(search, offset)) {
            Nucleus beaten = search->best;
            search->best = nucleus;
            nucleus = beaten;
            /* Where the linear prediction holds, it has ruled out every lower period. */
            double scale = slope_log2_scale(&search->best.slope) + search->log2_half_height;
            search->settled =
                scale + log2(extent) < -8 && distance(offset, predicted) < extent / 99;
        }
    }
    point_clear(&nucleus.c);
    return result != NUCLEUS_STOPPED;
}

static bool could_improve(const Search *search, uint64_t period)
{
    return search->best.period == 0 || period < search->best.period;
}

/* A disc of parameters holds a nucleus of period n about when its nth image first covers 0. */
static bool search_disc(Search *search, Offset start, double radius, Error *err)
{
    Tracer tracer;
    tracer_init(&tracer, scene_map(search->scene), view_precision(search->scene),
                NUCLEUS_SPARE_BITS - 1);
    view_point(search->scene, start, tracer.c.re, tracer.c.im);
    bool ok = true;
    int guesses = 0;
    while (ok && guesses < GUESSES_PER_START && could_improve(search, tracer.count + 1)) {
        tracer_step(&tracer);
        search->settled |= tracer.count == search->limit;
        if (search->settled || orbit_has_ended(&tracer))
            break;
        ok = report_orbit(&tracer, search->limit, search->monitor, "Looking for a period", err);
        Offset predicted = predict_zero(search, &tracer, start);
        if (ok && distance(predicted, start) <= radius) {
            guesses++;
            ok = try_period(search, &tracer, predicted, err);
        }
    }
    tracer_clear(&tracer);
    return ok;
}

static bool search_grid(Search *search, int side, Error *err)
{
    Offset cell = {2 * search->half_size.x / side, 2 * search->half_size.y / side};
    for (int i = 0; i < side * side && !search->settled; i++) {
        int column = i % side - side / 2;
        int row = i / side - side / 2;
        Offset start = {search->middle.x + column * cell.x, search->middle.y + row * cell.y};
        if (!search_disc(search, start, 0.55 * hypot(cell.x, cell.y), err))
            return false;
    }
    return true;
}

/* One orbit misleads where the box is too large for the linear prediction, and tells nothing if it
 * escapes early. Finer grids of starts make up for both. */
static bool search_box(Search *search, Error *err)
{
    for (int side = 1; side <= FINEST_GRID && !search->settled; side *= 3) {
        if (!search_grid(search, side, err))
            return false;
        search->settled |= side > 1 && search->best.period > 0;
    }
    return search->best.period > 0 || error_set(err, ERROR_FAILED, "found no minibrot %s",
                                                search->round ? "near there" : "in this view");
}

/* As a map of complex numbers the slope is a * d + b * conj(d). It magnifies by |a| + |b| in one
 * direction and ||a| - |b|| across that, which is where the view must reach further. */
static void undo_skew(Scene *scene, const Slope *slope)
{
    const Matrix *m = &slope->matrix;
    Offset a = {(m->xx + m->yy) / 2, (m->yx - m->xy) / 2};
    Offset b = {(m->xx - m->yy) / 2, (m->yx + m->xy) / 2};
    double stretch = (hypot(a.x, a.y) + hypot(b.x, b.y)) / sqrt(fabs(slope->determinant));
    double angle = (atan2(-b.y, -b.x) - atan2(a.y, a.x)) / 2;
    bool skewed = stretch > 1.001;
    scene->stretch = skewed ? fmin(stretch, SCENE_MAX_STRETCH) : 1;
    scene->stretch_angle =
        skewed ? round(remainder(angle * DEGREES_PER_RADIAN, 180) * 1e12) / 1e12 + 0.0 : 0;
}

static Scene frame_nucleus(const Scene *from, const Nucleus *nucleus, double depth)
{
    Scene scene = scene_copy(from);
    Map map = scene_map(from);
    if (map.re != FOLD_KEEP || map.im != FOLD_KEEP)
        undo_skew(&scene, &nucleus->slope);
    /* The whole set lies within 2^(1 / (power - 1)) of its nucleus. */
    double log2_half_height = nucleus->log2_size + 1.0 / (map.power - 1) + 0.15;
    double log2_zoom = 1 - log2_half_height;
    view_set_log2_zoom(&scene, log2_zoom);
    view_set_centre(&scene, nucleus->c.re, nucleus->c.im, EXTRA_DIGITS);
    double descent = log2_zoom - view_log2_zoom(from);
    /* At higher powers a pattern is repeated `power` times, and that much nearer the end. */
    if (depth > 0 && depth < 1 && descent > 0)
        view_set_log2_zoom(&scene, log2_zoom - descent * pow(1 - depth, log2(map.power)));
    double enough = fmin((double)nucleus->period * PERIODS_IN_LIMIT, SCENE_MAX_ITERATIONS);
    if (scene.iterations != 0 && (double)scene.iterations < enough)
        scene.iterations = (uint64_t)enough;
    return scene;
}

bool finder_minibrot(const Scene *scene, const FindDesc *desc, const Monitor *monitor,
                     Minibrot *found, Error *err)
{
    if (scene->julia_re)
        return error_set(err, ERROR_FAILED,
                         "a Julia set has no minibrots; they are in the parameter plane");
    Search search = search_begin(scene, desc, monitor);
    bool ok = search_box(&search, err);
    if (ok)
        *found = (Minibrot){frame_nucleus(scene, &search.best, desc->depth), search.best.period};
    point_clear(&search.best.c);
    return ok;
}

/* The patterns on the screen are those that the view's image meets when it is at its largest, up to
 * the size of the whole set. */
static bool widest_slope(const Scene *scene, const Monitor *monitor, Slope *widest, Error *err)
{
    Tracer tracer;
    tracer_init(&tracer, scene_map(scene), view_precision(scene), NUCLEUS_SPARE_BITS - 1);
    view_point(scene, (Offset){0, 0}, tracer.c.re, tracer.c.im);
    double log2_zoom = view_log2_zoom(scene);
    uint64_t limit = orbit_limit(scene);
    bool ok = true;
    while (ok && tracer.count < limit && !orbit_has_ended(&tracer) &&
           slope_log2_scale(widest) < log2_zoom) {
        tracer_step(&tracer);
        Slope slope = tracer_slope(&tracer);
        if (slope_log2_scale(&slope) > slope_log2_scale(widest))
            *widest = slope;
        ok = report_orbit(&tracer, limit, monitor, "Measuring the skew", err);
    }
    tracer_clear(&tracer);
    return ok;
}

bool finder_unskew(Scene *scene, const Monitor *monitor, Error *err)
{
    Slope slope = {.matrix = {1, 0, 0, 1}, .determinant = 1};
    Map map = scene_map(scene);
    /* The derivative by z is never skewed, and a Julia set has no other. */
    bool may_be_skewed = !scene->julia_re && (map.re != FOLD_KEEP || map.im != FOLD_KEEP);
    if (may_be_skewed && !widest_slope(scene, monitor, &slope, err))
        return false;
    undo_skew(scene, &slope);
    return true;
}

static void start_at_point(Tracer *tracer, const Scene *scene, Offset at)
{
    view_point(scene, at, tracer->z.re, tracer->z.im);
    if (scene->julia_re) {
        decimal_to_mpfr(tracer->c.re, scene->julia_re);
        decimal_to_mpfr(tracer->c.im, scene->julia_im);
    } else {
        mpfr_set(tracer->c.re, tracer->z.re, ROUND);
        mpfr_set(tracer->c.im, tracer->z.im, ROUND);
    }
}

int finder_orbit(const Scene *scene, Offset at, const Monitor *monitor, OrbitPoint *points,
                 int capacity)
{
    /* A Julia set's orbit may pass near 0, where the power multiplies the digits that matter. */
    mpfr_prec_t precision = view_precision(scene) * (scene->julia_re ? scene->power : 1);
    Tracer tracer;
    tracer_init(&tracer, scene_map(scene), precision, 0);
    start_at_point(&tracer, scene, at);
    Error stopped = {0};
    int count = 0;
    while (count < capacity) {
        points[count++] =
            (OrbitPoint){mpfr_get_d(tracer.z.re, ROUND), mpfr_get_d(tracer.z.im, ROUND),
                         view_offset(scene, tracer.z.re, tracer.z.im)};
        if (tracer_beyond(&tracer, scene->bailout))
            break;
        tracer_step(&tracer);
        if (!tracer_report(&tracer, monitor, "Following the orbit", (double)count / capacity,
                           &stopped))
            break;
    }
    tracer_clear(&tracer);
    return count;
}
