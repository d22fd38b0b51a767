#include "orbit/guide.h"

#include "base/clock.h"
#include "base/memory.h"
#include "scene/decimal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* A pixel is at least this many bits smaller than a view, in the largest picture and in any that is
 * drawn in single precision. */
#define FINEST_PIXEL_BITS 18
#define SINGLE_PIXEL_BITS 13
/* Leaves room for the roundings of a billion steps to add up. */
#define GUARD_BITS 40
/* Most orbits end far short of the limit. One that passes this length is taken to need all of it.
 */
#define LONG_ORBIT (1U << 23)

enum { OF_ZERO, OF_CENTRE };

struct Guide {
    Scene scene;
    bool canonical;
    double least_radius;
    mpfr_t re, im;
    Reference *references[2];
    int reference_count;
};

double scene_radius(const Scene *scene)
{
    return 1 - view_log2_zoom(scene) - fabs(log2(scene->stretch));
}

/* Beyond this every orbit runs away fast, and the samples no longer need a reference. */
static double reference_escape_radius(const Scene *scene)
{
    double size =
        scene->julia_re ? fmax(decimal_log2(scene->julia_re), decimal_log2(scene->julia_im)) : 0;
    return fmin(scene->bailout, 4 + 2 * exp2(size / scene->power));
}

static void create_julia_references(Guide *guide, ReferenceDesc desc, double pixel)
{
    /* A pixel beside 0 is raised to the power before it follows the orbit of 0. */
    double tolerance = desc.map.power * fmin(pixel, 0) - GUARD_BITS;
    mpfr_t c_re;
    mpfr_t c_im;
    mpfr_inits2((mpfr_prec_t)-tolerance + (mpfr_prec_t)desc.map.power * 64 + 256, c_re, c_im,
                (mpfr_ptr)NULL);
    decimal_to_mpfr(c_re, guide->scene.julia_re);
    decimal_to_mpfr(c_im, guide->scene.julia_im);
    desc.c_re = c_re;
    desc.c_im = c_im;

    ReferenceDesc of_centre = desc;
    of_centre.kind = ORBIT_OF_POINT;
    of_centre.start_re = guide->re;
    of_centre.start_im = guide->im;
    guide->references[OF_CENTRE] = reference_create(&of_centre);
    desc.kind = ORBIT_OF_ZERO;
    desc.tolerance = tolerance;
    guide->references[OF_ZERO] = reference_create(&desc);
    mpfr_clears(c_re, c_im, (mpfr_ptr)NULL);
}

/* On the working thread, as reading a long parameter takes a while. */
static void create_references(Guide *guide)
{
    double pixel = guide->least_radius - FINEST_PIXEL_BITS;
    ReferenceDesc desc = {
        .kind = ORBIT_OF_PARAMETER,
        .map = scene_map(&guide->scene),
        .c_re = guide->re,
        .c_im = guide->im,
        .escape_radius = reference_escape_radius(&guide->scene),
        .tolerance = pixel - GUARD_BITS,
    };
    if (guide->scene.julia_re)
        create_julia_references(guide, desc, pixel);
    else
        guide->references[OF_ZERO] = reference_create(&desc);
}

Guide *guide_create(const Scene *scene, Offset anchor, double spare_doublings)
{
    Guide *guide = memory_zeroed(1, sizeof *guide);
    guide->scene = scene_copy(scene);
    guide->canonical = anchor.x == 0 && anchor.y == 0 && spare_doublings == 0;
    guide->least_radius = scene_radius(scene) - spare_doublings;
    guide->reference_count = scene->julia_re ? 2 : 1;
    mpfr_inits2(view_precision(scene) + (mpfr_prec_t)spare_doublings, guide->re, guide->im,
                (mpfr_ptr)NULL);
    view_point(scene, anchor, guide->re, guide->im);
    return guide;
}

void guide_destroy(Guide *guide)
{
    if (!guide)
        return;
    reference_destroy(guide->references[OF_ZERO]);
    reference_destroy(guide->references[OF_CENTRE]);
    mpfr_clears(guide->re, guide->im, (mpfr_ptr)NULL);
    scene_release(&guide->scene);
    free(guide);
}

/* The most steps that each orbit may have: they get half of the machine's memory. */
static uint32_t longest_orbit(const Guide *guide, TableSpec spec)
{
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t steps = memory / 2 / table_bytes_per_step(scene_map(&guide->scene), spec);
    return (uint32_t)(steps < 1U << 30 ? steps : 1U << 30) / (uint32_t)guide->reference_count;
}

bool guide_reach(Guide *guide, const GuideGoal *goal, GuideResult *result, const Monitor *monitor,
                 Error *err)
{
    *result = (GuideResult){.extent = {.radius = -INFINITY, .ended = true}};
    uint32_t longest = longest_orbit(guide, goal->table);
    uint64_t needed =
        goal->length > LONG_ORBIT && goal->limit > goal->length ? goal->limit : goal->length;
    if (needed > longest)
        return error_set(err, ERROR_FAILED,
                         "this view needs a reference orbit of up to %" PRIu64 " steps, and this "
                         "machine's memory holds %u; lower --iterations to that",
                         needed, longest - 1);

    double began = clock_ms();
    if (!guide->references[OF_ZERO])
        create_references(guide);
    Orbit orbits[2];
    for (int i = 0; i < guide->reference_count; i++) {
        int power = guide->reference_count == 2 && i == OF_ZERO ? guide->scene.power : 1;
        double margin = (power - 1) * SINGLE_PIXEL_BITS;
        if (!reference_extend(guide->references[i], goal->length, power * goal->radius - margin,
                              monitor, err))
            return false;
        Orbit *orbit = &orbits[i];
        *orbit = reference_orbit(guide->references[i]);
        if (orbit->length > goal->length)
            *orbit = (Orbit){orbit->points, orbit->squares, goal->length,
                             false,         -INFINITY,      orbit->escape_radius};
        GuideExtent *extent = &result->extent;
        extent->radius = fmax(extent->radius, (orbit->miss + margin) / power);
        extent->ended &= orbit->ended;
        extent->length = orbit->length > extent->length ? orbit->length : extent->length;
    }
    result->start = orbits[guide->reference_count - 1];
    result->reference_ms = clock_ms() - began;

    bool ok = table_pack(&result->packed, orbits, guide->reference_count, scene_map(&guide->scene),
                         goal->table, goal->threads, monitor, err);
    result->table_ms = clock_ms() - began - result->reference_ms;
    return ok;
}

bool guide_can_serve(const Guide *guide, const Scene *scene)
{
    return scene_same_fractal(&guide->scene, scene) && guide->scene.bailout == scene->bailout &&
           scene_radius(scene) >= guide->least_radius;
}

bool guide_is_made_for(const Guide *guide, const Scene *scene)
{
    return guide->canonical && scene_same_view(&guide->scene, scene) &&
           guide->scene.bailout == scene->bailout;
}

Offset guide_offset(const Guide *guide, const Scene *scene)
{
    return view_offset(scene, guide->re, guide->im);
}
