/* Fractint spreads its frame over a 4:3 screen, or over a view window of any shape. Its imaginary
 * axis points up. */
#include "base/memory.h"
#include "base/str.h"
#include "formats/par.h"
#include "scene/view.h"

#include <stdlib.h>

#define SCREEN_ASPECT (4.0 / 3)
#define LEAST_SHAPE 0.001 /* Fractint takes anything less for the screen's */
#define SIZE_BITS 128     /* a view's size needs only a double's digits, but MPFR's range */
#define SPARE_BITS 96     /* beyond the corners' own digits, for sums and halves of them */

/* `frame` takes screen offsets, in half-heights, to the plane, in units of `unit`. */
static bool set_frame(Import *import, int line, Matrix frame, mpfr_t unit, Scene *scene)
{
    double area = fabs(frame.xx * frame.yy - frame.xy * frame.yx);
    if (!isnormal(area) || !mpfr_regular_p(unit))
        return import_fail(import, line, "the frame has no area");
    mpfr_mul_d(unit, unit, sqrt(area), MPFR_RNDN);
    mpfr_ui_div(unit, 2, unit, MPFR_RNDN);
    view_set_matrix(scene, frame);
    Pose pose = {scene->mirror, scene->rotate, scene->stretch, scene->stretch_angle};
    return import_zoom(import, line, unit, scene) && import_pose(import, line, pose, scene);
}

static bool read_centre(Import *import, Value value, double aspect, Scene *scene)
{
    Value parts[PAR_MOST_PARTS];
    if (par_split(value, parts) < 3)
        return import_fail(import, value.line, "center-mag needs x/y/magnification");
    char *magnification = NULL;
    double across = 1;
    double degrees = 0;
    double skew = 0;
    if (!import_setting(import, parts[0], "re", scene) ||
        !import_setting(import, parts[1], "im", scene) || !import_real(import, parts[3], &across) ||
        !import_real(import, parts[4], &degrees) || !import_real(import, parts[5], &skew) ||
        !import_decimal(import, parts[2], &magnification))
        return false;
    mpfr_t unit;
    mpfr_init2(unit, SIZE_BITS);
    decimal_to_mpfr(unit, magnification);
    free(magnification);
    mpfr_ui_div(unit, 1, unit, MPFR_RNDN);
    if (mpfr_signbit(unit))
        degrees += 180;
    mpfr_abs(unit, unit, MPFR_RNDN);

    double width = SCREEN_ASPECT / aspect / (across == 0 ? 1 : across);
    double lean = tan(skew * M_PI / 180);
    double c = cos(degrees * M_PI / 180);
    double s = -sin(degrees * M_PI / 180);
    Matrix frame = {c * width, c * lean - s, s * width, s * lean + c};
    bool read = set_frame(import, value.line, frame, unit, scene);
    mpfr_clear(unit);
    /* The usual case, spared the matrix's rounding. */
    if (read && width == 1 && skew == 0)
        return import_pose(import, value.line, (Pose){false, -degrees, 1, 0}, scene);
    return read;
}

/* The numbers of "corners", whose names fit only a frame that is upright. */
enum { LEFT, RIGHT, BOTTOM, TOP, THIRD_X, THIRD_Y };

static bool set_middle(Import *import, Value value, const char *key, const mpfr_t a, const mpfr_t b,
                       Scene *scene)
{
    mpfr_t middle;
    mpfr_init2(middle, mpfr_get_prec(a));
    mpfr_add(middle, a, b, MPFR_RNDN);
    mpfr_div_ui(middle, middle, 2, MPFR_RNDN);
    /* A quarter as many digits as bits drops the error of binary fractions, and no true digit. */
    value.text = decimal_from_digits(middle, (int)(mpfr_get_prec(middle) / 4));
    bool set = import_setting(import, value, key, scene);
    free(value.text);
    mpfr_clear(middle);
    return set;
}

/* Works in units of the longest side, so that doubles serve at any depth. */
static bool frame_corners(Import *import, int line, mpfr_t corners[PAR_MOST_PARTS], double aspect,
                          Scene *scene)
{
    static const int ends[4][2] = {
        {RIGHT, THIRD_X}, {LEFT, THIRD_X}, {BOTTOM, THIRD_Y}, {TOP, THIRD_Y}};
    mpfr_t sides[4];
    mpfr_t unit;
    mpfr_init2(unit, SIZE_BITS);
    mpfr_set_zero(unit, 1);
    for (int i = 0; i < 4; i++) {
        mpfr_init2(sides[i], SIZE_BITS);
        mpfr_sub(sides[i], corners[ends[i][0]], corners[ends[i][1]], MPFR_RNDN);
        if (mpfr_cmpabs(sides[i], unit) > 0)
            mpfr_abs(unit, sides[i], MPFR_RNDN);
    }
    double halves[4];
    for (int i = 0; i < 4; i++) {
        mpfr_div(sides[i], sides[i], unit, MPFR_RNDN);
        halves[i] = mpfr_get_d(sides[i], MPFR_RNDN) / 2;
        mpfr_clear(sides[i]);
    }
    Matrix frame = {halves[0] / aspect, halves[1], halves[2] / aspect, halves[3]};
    bool set = set_frame(import, line, frame, unit, scene);
    mpfr_clear(unit);
    return set;
}

static bool read_corners(Import *import, Value value, double aspect, Scene *scene)
{
    mpfr_prec_t precision =
        4 * (mpfr_prec_t)str_length_up_to(value.text, SCENE_MAX_DIGITS - 32) + SPARE_BITS;
    Value parts[PAR_MOST_PARTS];
    int count = par_split(value, parts);
    if (count != 4 && count != 6)
        return import_fail(import, value.line, "corners needs 4 or 6 numbers");
    if (count == 4) {
        parts[THIRD_X] = parts[LEFT];
        parts[THIRD_Y] = parts[BOTTOM];
    }
    mpfr_t corners[PAR_MOST_PARTS];
    char *number = NULL;
    bool read = true;
    for (int i = 0; i < PAR_MOST_PARTS; i++) {
        mpfr_init2(corners[i], precision);
        read = read && import_decimal(import, parts[i], &number);
        if (read)
            decimal_to_mpfr(corners[i], number);
    }
    read = read && frame_corners(import, value.line, corners, aspect, scene) &&
           set_middle(import, value, "re", corners[LEFT], corners[RIGHT], scene) &&
           set_middle(import, value, "im", corners[BOTTOM], corners[TOP], scene);
    free(number);
    for (int i = 0; i < PAR_MOST_PARTS; i++)
        mpfr_clear(corners[i]);
    return read;
}

/* "reduction/shape/crop/columns/rows", where the shape is the height over the width. The reduction
 * only makes a preview smaller, and the frame was cropped, if at all, before it was saved. */
static bool read_window(Import *import, Value value, double *aspect, Scene *scene)
{
    Value parts[PAR_MOST_PARTS];
    par_split(value, parts);
    double shape = 0;
    int64_t columns = 0;
    int64_t rows = 0;
    if (!import_real(import, parts[1], &shape) ||
        !import_integer(import, parts[3], INT32_MIN, INT32_MAX, &columns) ||
        !import_integer(import, parts[4], INT32_MIN, INT32_MAX, &rows))
        return false;
    *aspect = shape > LEAST_SHAPE ? 1 / fmin(shape, 1 / LEAST_SHAPE) : SCREEN_ASPECT;
    if (columns <= 0)
        import_size(import, llround(scene->height * *aspect), scene->height, scene);
    else if (rows <= 0)
        import_size(import, columns, llround((double)columns / *aspect), scene);
    else
        import_size(import, columns, rows, scene);
    if (columns > 0 && rows > 0)
        *aspect = (double)columns / (double)rows;
    return true;
}

bool par_read_frame(Import *import, const ParKeys *keys, const char *usual_corners, Scene *scene)
{
    double aspect = SCREEN_ASPECT;
    if (keys->window.text && !read_window(import, keys->window, &aspect, scene))
        return false;
    Value frame = keys->frame;
    if (frame.text)
        return strcmp(frame.name, "corners") == 0 ? read_corners(import, frame, aspect, scene)
                                                  : read_centre(import, frame, aspect, scene);
    char *corners = text_copy(usual_corners);
    bool read = read_corners(import, (Value){"corners", corners, 1}, aspect, scene);
    free(corners);
    return read;
}
