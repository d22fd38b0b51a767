#include "scene/view.h"

#include "base/memory.h"
#include "base/str.h"
#include "scene/decimal.h"
#include "scene/formulas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Scales and shifts need a double's digits, but with MPFR's range. */
#define SCALE_BITS 64
#define ZOOM_DIGITS 12 /* far finer than a pixel of the largest picture, and still legible */
/* Places beyond log10(zoom) that locate 1/32 pixel of the largest picture. */
#define PIXEL_DIGITS 7
/* Further places, so that the rounding of many small moves does not add up. */
#define MOVING_DIGITS 5
#define SHIFT_DIGITS 18 /* all that a move, which comes from a double, can have */
#define GUARD_BITS 64   /* beyond the zoom's: those of a pixel, and room for an orbit's rounding */
#define TIDY_STEPS 1e12 /* in a unit: coarser than a double's noise, and invisible */
/* Of two zooms. Nothing of the one view is left to see in the other, and products with the matrices
 * stay finite. */
#define LARGEST_RATIO 1e280

#define DEGREE (M_PI / 180)

Matrix matrix_product(Matrix a, Matrix b)
{
    return (Matrix){a.xx * b.xx + a.xy * b.yx, a.xx * b.xy + a.xy * b.yy, a.yx * b.xx + a.yy * b.yx,
                    a.yx * b.xy + a.yy * b.yy};
}

Offset matrix_apply(Matrix m, Offset p)
{
    return (Offset){m.xx * p.x + m.xy * p.y, m.yx * p.x + m.yy * p.y};
}

static Matrix diagonal(double x, double y)
{
    return (Matrix){x, 0, 0, y};
}

/* Exact at right angles. */
static Matrix rotation(double degrees)
{
    int quarters = 0;
    double rest = remquo(degrees, 90, &quarters) * DEGREE;
    Offset turned = {cos(rest), sin(rest)};
    for (int i = 0; i < (quarters & 3); i++)
        turned = (Offset){-turned.y, turned.x};
    return (Matrix){turned.x, -turned.y, turned.y, turned.x};
}

Matrix view_matrix(const Scene *scene)
{
    Matrix turn = matrix_product(rotation(scene->rotate), diagonal(1, scene->mirror ? -1 : 1));
    if (scene->stretch == 1)
        return turn;
    Matrix along = matrix_product(rotation(-scene->stretch_angle), turn);
    Matrix scaled = matrix_product(diagonal(scene->stretch, 1 / scene->stretch), along);
    return matrix_product(rotation(scene->stretch_angle), scaled);
}

/* The determinant is known, and computing it would cancel badly in a stretched view. */
Matrix view_inverse(const Scene *scene)
{
    Matrix m = view_matrix(scene);
    double sign = scene->mirror ? -1 : 1;
    return (Matrix){sign * m.yy, -sign * m.xy, -sign * m.yx, sign * m.xx};
}

/* Hides rounding noise, so that a turn of 30 degrees is not saved as 29.999999999999996. */
static double tidy(double value)
{
    return round(value * TIDY_STEPS) / TIDY_STEPS + 0.0;
}

void view_set_matrix(Scene *scene, Matrix matrix)
{
    double determinant = matrix.xx * matrix.yy - matrix.xy * matrix.yx;
    double scale = 1 / sqrt(fabs(determinant));
    scene->mirror = determinant < 0;
    /* The polar decomposition: a rotation, then a symmetric stretch. */
    Matrix m = matrix_product(matrix, diagonal(scale, scene->mirror ? -scale : scale));
    double degrees = atan2(m.yx - m.xy, m.xx + m.yy) / DEGREE;
    Matrix p = matrix_product(m, rotation(-degrees));
    double stretch = (p.xx + p.yy + hypot(p.xx - p.yy, p.xy + p.yx)) / 2;
    scene->rotate = tidy(degrees);
    scene->stretch = fmin(tidy(stretch), SCENE_MAX_STRETCH);
    scene->stretch_angle =
        scene->stretch == 1 ? 0 : tidy(atan2(p.xy + p.yx, p.xx - p.yy) / 2 / DEGREE);
}

double view_log2_zoom(const Scene *scene)
{
    return decimal_log2(scene->zoom);
}

/* Sets the zoom to base * 2^doublings, or to the nearest limit. */
static void set_zoom(Scene *scene, const char *base, double doublings)
{
    double exponent = (decimal_log2(base) + doublings) * log10(2);
    char *text = NULL;
    if (exponent >= SCENE_MAX_ZOOM_EXPONENT) {
        text = text_format("1e%d", SCENE_MAX_ZOOM_EXPONENT);
    } else if (exponent > SCENE_MIN_ZOOM_EXPONENT) {
        MPFR_DECL_INIT(zoom, SCALE_BITS);
        decimal_to_mpfr(zoom, base);
        double whole = floor(doublings);
        mpfr_mul_d(zoom, zoom, exp2(doublings - whole), MPFR_RNDN);
        mpfr_mul_2si(zoom, zoom, (long)whole, MPFR_RNDN);
        text = decimal_from_digits(zoom, ZOOM_DIGITS);
    } else {
        text = text_format("1e%d", SCENE_MIN_ZOOM_EXPONENT);
    }
    text_replace(&scene->zoom, text);
}

void view_set_log2_zoom(Scene *scene, double log2_zoom)
{
    set_zoom(scene, "1", log2_zoom);
}

/* The log2 of the magnification in the direction where it is greatest. */
static double depth(const Scene *scene)
{
    return fmax(view_log2_zoom(scene), 0) + fabs(log2(scene->stretch));
}

mpfr_prec_t view_precision(const Scene *scene)
{
    double size = fmax(fmax(decimal_log2(scene->re), decimal_log2(scene->im)), 2);
    return (mpfr_prec_t)ceil(depth(scene) + size) + GUARD_BITS;
}

static long places_needed(const Scene *scene)
{
    return lround(ceil(depth(scene) * log10(2))) + PIXEL_DIGITS;
}

static void half_height(mpfr_t result, const Scene *scene)
{
    decimal_to_mpfr(result, scene->zoom);
    mpfr_ui_div(result, 2, result, MPFR_RNDN);
}

static void coordinate_at(mpfr_t result, const char *centre, const mpfr_t scale, double offset)
{
    MPFR_DECL_INIT(shift, SCALE_BITS);
    mpfr_mul_d(shift, scale, offset, MPFR_RNDN);
    decimal_to_mpfr(result, centre);
    mpfr_add(result, result, shift, MPFR_RNDN);
}

void view_point(const Scene *scene, Offset offset, mpfr_t re, mpfr_t im)
{
    MPFR_DECL_INIT(scale, SCALE_BITS);
    half_height(scale, scene);
    Offset turned = matrix_apply(view_matrix(scene), offset);
    coordinate_at(re, scene->re, scale, turned.x);
    coordinate_at(im, scene->im, scale, turned.y);
}

/* a * x + b * y, over `scale`. In MPFR, so that an overflow gives infinity and never NaN. */
static double combine(double a, const mpfr_t x, double b, const mpfr_t y, const mpfr_t scale)
{
    MPFR_DECL_INIT(sum, SCALE_BITS);
    MPFR_DECL_INIT(term, SCALE_BITS);
    mpfr_mul_d(sum, x, a, MPFR_RNDN);
    mpfr_mul_d(term, y, b, MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
    mpfr_div(sum, sum, scale, MPFR_RNDN);
    return mpfr_get_d(sum, MPFR_RNDN);
}

/* The screen offset of the point centre + x + iy. */
static Offset offset_of(const Scene *scene, const mpfr_t x, const mpfr_t y)
{
    MPFR_DECL_INIT(scale, SCALE_BITS);
    half_height(scale, scene);
    Matrix m = view_inverse(scene);
    return (Offset){combine(m.xx, x, m.xy, y, scale), combine(m.yx, x, m.yy, y, scale)};
}

Offset view_offset(const Scene *scene, const mpfr_t re, const mpfr_t im)
{
    mpfr_t x;
    mpfr_t y;
    mpfr_inits2(view_precision(scene), x, y, (mpfr_ptr)NULL);
    decimal_to_mpfr(x, scene->re);
    decimal_to_mpfr(y, scene->im);
    mpfr_sub(x, re, x, MPFR_RNDN);
    mpfr_sub(y, im, y, MPFR_RNDN);
    Offset offset = offset_of(scene, x, y);
    mpfr_clears(x, y, (mpfr_ptr)NULL);
    return offset;
}

/* Takes `text`. A centre beyond the limit could be saved, but not opened again. */
static void set_coordinate(char **coordinate, char *text)
{
    if (decimal_log2(text) > log2(SCENE_MAX_COORDINATE))
        text_replace(&text, decimal_from_double(text[0] == '-' ? -SCENE_MAX_COORDINATE
                                                               : SCENE_MAX_COORDINATE));
    text_replace(coordinate, text);
}

void view_set_centre(Scene *scene, const mpfr_t re, const mpfr_t im, int extra_digits)
{
    long places = places_needed(scene) + extra_digits;
    set_coordinate(&scene->re, decimal_from_places(re, places));
    set_coordinate(&scene->im, decimal_from_places(im, places));
}

static void move_coordinate(char **coordinate, const mpfr_t scale, double offset, long places)
{
    MPFR_DECL_INIT(shift, SCALE_BITS);
    mpfr_mul_d(shift, scale, offset, MPFR_RNDN);
    if (!mpfr_regular_p(shift))
        return;
    char *text = decimal_from_digits(shift, SHIFT_DIGITS);
    set_coordinate(coordinate, decimal_add(*coordinate, text, places));
    free(text);
}

static void move_centre(Scene *scene, const mpfr_t scale, Offset offset)
{
    Offset turned = matrix_apply(view_matrix(scene), offset);
    long places = places_needed(scene) + MOVING_DIGITS;
    move_coordinate(&scene->re, scale, turned.x, places);
    move_coordinate(&scene->im, scale, turned.y, places);
}

void view_pan(Scene *scene, Offset new_centre)
{
    MPFR_DECL_INIT(scale, SCALE_BITS);
    half_height(scale, scene);
    move_centre(scene, scale, new_centre);
}

void view_zoom_about(Scene *scene, Offset fixed, double doublings)
{
    if (doublings == 0)
        return;
    /* The move follows the zoom as written, after rounding and limits, so `fixed` stays put. */
    MPFR_DECL_INIT(before, SCALE_BITS);
    MPFR_DECL_INIT(after, SCALE_BITS);
    half_height(before, scene);
    set_zoom(scene, scene->zoom, doublings);
    half_height(after, scene);
    mpfr_sub(before, before, after, MPFR_RNDN);
    move_centre(scene, before, fixed);
}

Affine view_between(const Scene *from, const Scene *to)
{
    MPFR_DECL_INIT(x, SCALE_BITS);
    MPFR_DECL_INIT(y, SCALE_BITS);
    decimal_difference(x, from->re, to->re);
    decimal_difference(y, from->im, to->im);
    Offset shift = offset_of(to, x, y);

    half_height(x, from);
    half_height(y, to);
    mpfr_div(x, x, y, MPFR_RNDN);
    double ratio = fmin(mpfr_get_d(x, MPFR_RNDN), LARGEST_RATIO);
    Matrix turn = matrix_product(view_inverse(to), view_matrix(from));
    return (Affine){matrix_product(diagonal(ratio, ratio), turn), shift};
}

/* Julia sets, and the parameter planes of other powers, lie round 0. Of the rest, who knows. */
static Home home_of(const Scene *scene)
{
    const NamedFormula *named = &formulas[scene->formula];
    const Home wide = {"0", "0", "1", false};
    /* Inverted, the Mandelbrot set's outside is a drop from -4/3 to 4. */
    if (str_same(scene->typed.plane, "1/pixel") && !scene->julia_re && !scene->typed.text &&
        scene->formula == 0 && scene->power == 2 && !scene->typed.power)
        return (Home){"1.3", "0", "1", false};
    if (scene->typed.text || scene->typed.plane)
        return wide;
    bool usual_power = !scene->typed.power && scene->power == (named->power ? named->power : 2);
    if (!scene->julia_re && (usual_power || !strstr(named->text, "power")))
        return named->home;
    if (named->start || named->converge || !strstr(named->text, "power"))
        return wide;
    return (Home){"0", "0", scene->julia_re ? "1.5" : "1.35", false};
}

void view_go_home(Scene *scene)
{
    Home home = home_of(scene);
    text_replace(&scene->re, text_copy(home.re));
    text_replace(&scene->im, text_copy(home.im));
    text_replace(&scene->zoom, text_copy(home.zoom));
    scene->mirror = home.mirror;
    scene->rotate = 0;
    scene->stretch = 1;
    scene->stretch_angle = 0;
}
