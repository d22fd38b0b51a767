#include "viewer/motion/planes.h"

#include "base/memory.h"
#include "deep/point_orbit.h"
#include "scene/decimal.h"
#include "scene/scene_formula.h"

#include <math.h>
#include <string.h>

#define DEEP_LOG2_ZOOM 12  /* beyond this, neighbouring points' whole Julia sets look alike */
#define MARGIN_DOUBLINGS 2 /* of the parameter plane, to take in the surroundings too */
#define SPARE_PLACES 7     /* beyond the zoom's own digits: a thousandth of a pixel, or finer */
#define DEEP_LENGTH (3 * SPARE_PLACES) /* a parameter this long came from a deep view */
#define LEAD_LENGTH 3                  /* the "-0." before its places */

static long places_for(const Scene *scene)
{
    double digits = fmax(0, view_log2_zoom(scene) * log10(2)) + fabs(log10(scene->stretch));
    return (long)digits + SPARE_PLACES;
}

/* It stays where it is if `move` fails. */
static void move_named(const Scene *scene, bool (*move)(const Scene *, MpComplex *), char **re,
                       char **im)
{
    MpComplex point;
    mp_complex_init(&point, view_precision(scene));
    decimal_to_mpfr(point.re, *re);
    decimal_to_mpfr(point.im, *im);
    if (move(scene, &point)) {
        text_replace(re, decimal_from_places(point.re, places_for(scene)));
        text_replace(im, decimal_from_places(point.im, places_for(scene)));
    }
    mp_complex_clear(&point);
}

/* Text that was given is passed on as it is, with whatever digits it has beyond the view's. */
static void name_point(const Scene *scene, Offset at, char **re_text, char **im_text)
{
    if (at.x == 0 && at.y == 0) {
        *re_text = text_copy(scene->re);
        *im_text = text_copy(scene->im);
        return;
    }
    mpfr_t re, im;
    mpfr_inits2(view_precision(scene), re, im, (mpfr_ptr)NULL);
    view_point(scene, at, re, im);
    *re_text = decimal_from_places(re, places_for(scene));
    *im_text = decimal_from_places(im, places_for(scene));
    mpfr_clears(re, im, (mpfr_ptr)NULL);
}

static void centre_on(Scene *scene, const char *re, const char *im)
{
    text_replace(&scene->re, text_copy(re));
    text_replace(&scene->im, text_copy(im));
}

Scene planes_julia_of(const Scene *parameter_plane, Offset at)
{
    Scene julia = scene_copy(parameter_plane);
    name_point(parameter_plane, at, &julia.julia_re, &julia.julia_im);
    if (julia.typed.plane)
        move_named(parameter_plane, point_through_plane, &julia.julia_re, &julia.julia_im);
    view_go_home(&julia);
    double log2_zoom = view_log2_zoom(parameter_plane);
    if (log2_zoom <= DEEP_LOG2_ZOOM || julia.typed.plane)
        return julia;
    if (scene_is_tuned(parameter_plane)) {
        /* One iteration takes a disc of radius r about 0 to one of radius r^power about c. */
        centre_on(&julia, "0", "0");
        view_set_log2_zoom(&julia, (log2_zoom - MARGIN_DOUBLINGS) / julia.power);
    } else {
        /* Round the critical value, a Julia set looks as the parameter plane does round c. */
        centre_on(&julia, julia.julia_re, julia.julia_im);
        move_named(parameter_plane, point_after_round, &julia.re, &julia.im);
        view_set_log2_zoom(&julia, log2_zoom);
    }
    return julia;
}

Scene planes_parameter_of(const Scene *julia)
{
    Scene borrowed = *julia;
    borrowed.julia_re = borrowed.julia_im = NULL;
    Scene plane = scene_copy(&borrowed);
    view_go_home(&plane);
    double digits = fmax((double)strlen(julia->julia_re), (double)strlen(julia->julia_im));
    if (digits > DEEP_LENGTH && !julia->typed.plane) {
        centre_on(&plane, julia->julia_re, julia->julia_im);
        double depth = fmin(digits - SPARE_PLACES - LEAD_LENGTH, SCENE_MAX_ZOOM_EXPONENT - 1);
        /* Deeper than the Julia set's own detail, the plane is often blank. Whole steps keep the
         * inset from starting again at every frame of a flight. */
        double matching =
            fmax(0, floor(view_log2_zoom(julia))) * (scene_is_tuned(julia) ? julia->power : 1);
        view_set_log2_zoom(&plane, fmin(depth * log2(10), matching));
    }
    return plane;
}

Offset planes_locate(const Scene *parameter_plane, const Scene *julia)
{
    mpfr_t re, im;
    mpfr_inits2(view_precision(parameter_plane), re, im, (mpfr_ptr)NULL);
    decimal_to_mpfr(re, julia->julia_re);
    decimal_to_mpfr(im, julia->julia_im);
    Offset offset = view_offset(parameter_plane, re, im);
    mpfr_clears(re, im, (mpfr_ptr)NULL);
    return offset;
}
