#include "orbit/reference_set.h"

#include "base/clock.h"
#include "base/memory.h"
#include "orbit/bla_tree.h"
#include "orbit/cardioid.h"
#include "orbit/stall.h"
#include "scene/decimal.h"
#include "scene/settings.h"

#include <stdlib.h>

/* A pixel is at least this many bits smaller than a view, in the largest picture and in any that is
 * drawn in single precision. */
#define FINEST_PIXEL_BITS 18
#define SINGLE_PIXEL_BITS 13
/* Leaves room for the roundings of a billion steps to add up. */
#define GUARD_BITS 40

enum { OF_ZERO, OF_CENTRE };

struct ReferenceSet {
    Scene scene;
    bool canonical;
    double least_radius;
    mpfr_t re, im;
    Reference *references[2];
    Stall stalls[2];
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

static Reference *create_julia_reference(const ReferenceSet *set, int which, ReferenceDesc desc,
                                         double pixel)
{
    /* A pixel beside 0 is raised to the power before it follows the orbit of 0. */
    double tolerance = desc.map.power * fmin(pixel, 0) - GUARD_BITS;
    mpfr_t c_re;
    mpfr_t c_im;
    mpfr_inits2((mpfr_prec_t)-tolerance + (mpfr_prec_t)desc.map.power * 64 + 256, c_re, c_im,
                (mpfr_ptr)NULL);
    decimal_to_mpfr(c_re, set->scene.julia_re);
    decimal_to_mpfr(c_im, set->scene.julia_im);
    desc.c_re = c_re;
    desc.c_im = c_im;
    if (which == OF_CENTRE) {
        desc.kind = ORBIT_OF_POINT;
        desc.start_re = set->re;
        desc.start_im = set->im;
    } else {
        desc.kind = ORBIT_OF_ZERO;
        desc.tolerance = tolerance;
    }
    Reference *reference = reference_create(&desc);
    mpfr_clears(c_re, c_im, (mpfr_ptr)NULL);
    return reference;
}

/* On the working thread, as reading a long parameter takes a while. */
static Reference *create_reference(const ReferenceSet *set, int which, double radius,
                                   bool forgetful)
{
    double pixel = radius - FINEST_PIXEL_BITS;
    ReferenceDesc desc = {
        .kind = ORBIT_OF_PARAMETER,
        .map = scene_map(&set->scene),
        .c_re = set->re,
        .c_im = set->im,
        .escape_radius = reference_escape_radius(&set->scene),
        .tolerance = pixel - GUARD_BITS,
        .forgetful = forgetful,
    };
    return set->scene.julia_re ? create_julia_reference(set, which, desc, pixel)
                               : reference_create(&desc);
}

typedef struct {
    const ReferenceSet *set;
    int which;
} ScoutOrder;

static Reference *create_scout(const void *context, double radius)
{
    const ScoutOrder *order = context;
    return create_reference(order->set, order->which, radius, true);
}

ReferenceSet *reference_set_create(const Scene *scene, Offset anchor, double spare_doublings)
{
    ReferenceSet *set = memory_zeroed(1, sizeof *set);
    set->scene = scene_copy(scene);
    set->canonical = anchor.x == 0 && anchor.y == 0 && spare_doublings == 0;
    set->least_radius = scene_radius(scene) - spare_doublings;
    set->reference_count = scene->julia_re ? 2 : 1;
    mpfr_inits2(view_precision(scene) + (mpfr_prec_t)spare_doublings, set->re, set->im,
                (mpfr_ptr)NULL);
    view_point(scene, anchor, set->re, set->im);
    return set;
}

void reference_set_destroy(ReferenceSet *set)
{
    if (!set)
        return;
    reference_destroy(set->references[OF_ZERO]);
    reference_destroy(set->references[OF_CENTRE]);
    mpfr_clears(set->re, set->im, (mpfr_ptr)NULL);
    scene_release(&set->scene);
    free(set);
}

/* For orbits that begin as these do. */
static Ration set_ration(const ReferenceSet *set, const ReferenceGoal *goal, const Orbit *orbits)
{
    RationDesc desc = {.map = scene_map(&set->scene),
                       .table = goal->table,
                       .bounded = goal->bounded,
                       .device_room = goal->device_room};
    for (int i = 0; i < set->reference_count; i++) {
        desc.held += reference_bytes(set->references[i]);
        if (!orbits[i].ended)
            desc.blas = fmax(desc.blas, blas_per_step(orbits[i]));
    }
    return ration_now(&desc);
}

/* Takes each orbit to its end, or as far as the goal and `share` allow. */
static bool extend(ReferenceSet *set, const ReferenceGoal *goal, Ration share, Orbit *orbits,
                   ReferenceExtent *extent, const Monitor *monitor, Error *err)
{
    *extent = (ReferenceExtent){.radius = -INFINITY, .ended = true};
    bool open = false; /* an orbit could go on */
    for (int i = 0; i < set->reference_count; i++) {
        int power = set->reference_count == 2 && i == OF_ZERO ? set->scene.power : 1;
        double margin = (power - 1) * SINGLE_PIXEL_BITS;
        uint32_t length = share.steps < goal->length ? share.steps : goal->length;
        StallDesc desc = {.reference = set->references[i],
                          .reach = power * goal->radius - margin,
                          .radius = goal->radius,
                          .most = share.steps,
                          .free_steps =
                              stall_free_steps(set->references[i]) / (uint32_t)set->reference_count,
                          .make_scout = create_scout,
                          .context = &(ScoutOrder){set, i}};
        Stall *stall = &set->stalls[i];
        if (goal->bounded ? !stall_extend(stall, &desc, length, monitor, err)
                          : !reference_extend(desc.reference, length, desc.reach, monitor, err))
            return false;
        bool endless = goal->bounded && stall->endless && stall->endless < length;
        length = endless ? stall->endless : length;

        Orbit *orbit = &orbits[i];
        *orbit = reference_orbit(desc.reference);
        if (orbit->length > length)
            *orbit = (Orbit){orbit->points, orbit->squares, length,
                             false,         -INFINITY,      orbit->escape_radius};
        extent->radius = fmax(extent->radius, (orbit->miss + margin) / power);
        extent->ended &= orbit->ended;
        extent->length = orbit->length > extent->length ? orbit->length : extent->length;
        open |= !orbit->ended && !endless && length < share.steps;
    }
    extent->cut = extent->ended || open ? CUT_NONE : goal->bounded ? CUT_BY_BOUND : share.cut;
    return true;
}

/* Two orbits share the ration equally, unless one stops short and leaves the rest to the other. */
static bool extend_within_ration(ReferenceSet *set, const ReferenceGoal *goal, Orbit *orbits,
                                 ReferenceExtent *extent, const Monitor *monitor, Error *err)
{
    uint32_t count = (uint32_t)set->reference_count;
    Ration share = {RATION_LEAST_STEPS / count, CUT_BY_HOST};
    if (!extend(set, goal, share, orbits, extent, monitor, err))
        return false;
    if (extent->cut == CUT_NONE)
        return true;
    Ration ration = set_ration(set, goal, orbits);
    share = (Ration){ration.steps / count, ration.cut};
    if (!extend(set, goal, share, orbits, extent, monitor, err))
        return false;
    if (count == 1 || extent->cut == CUT_NONE || orbits[OF_ZERO].length == orbits[OF_CENTRE].length)
        return true;
    share.steps =
        ration.steps - (orbits[OF_ZERO].length + orbits[OF_CENTRE].length - extent->length);
    return extend(set, goal, share, orbits, extent, monitor, err);
}

bool reference_set_reach(ReferenceSet *set, const ReferenceGoal *goal, const TableStore *store,
                         ReferenceResult *result, const Monitor *monitor, Error *err)
{
    *result = (ReferenceResult){0};
    double began = clock_ms();
    for (int i = 0; i < set->reference_count; i++)
        if (!set->references[i])
            set->references[i] = create_reference(set, i, set->least_radius, false);
    Orbit orbits[2];
    if (!extend_within_ration(set, goal, orbits, &result->extent, monitor, err))
        return false;
    result->start = orbits[set->reference_count - 1];
    if (!set->scene.julia_re)
        result->place = cardioid_place(set->re, set->im);
    result->reference_ms = clock_ms() - began;

    BlaBuildDesc desc = {.map = scene_map(&set->scene),
                         .spec = goal->table,
                         .orbits = orbits,
                         .orbit_count = set->reference_count,
                         .pool = goal->pool,
                         .store = store};
    bool ok = bla_build(&result->table, &desc, monitor, err);
    result->table_ms = clock_ms() - began - result->reference_ms;
    return ok;
}

bool reference_set_can_serve(const ReferenceSet *set, const Scene *scene)
{
    return scene_same_fractal(&set->scene, scene) && set->scene.bailout == scene->bailout &&
           scene_radius(scene) >= set->least_radius;
}

bool reference_set_is_made_for(const ReferenceSet *set, const Scene *scene)
{
    return set->canonical && scene_same_view(&set->scene, scene) &&
           set->scene.bailout == scene->bailout;
}

Offset reference_set_offset(const ReferenceSet *set, const Scene *scene)
{
    return view_offset(scene, set->re, set->im);
}
