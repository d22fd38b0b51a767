/* The geometry of a scene. A screen offset is measured from the picture's centre in half-heights,
 * with y up, and shows the point centre + (2 / zoom) * view_matrix * offset. */
#pragma once

#include "base/numbers.h"
#include "scene/scene.h"

#include <mpfr.h>

typedef struct {
    double x, y;
} Offset;

/* Takes (x, y) to (xx * x + xy * y, yx * x + yy * y). */
typedef struct {
    double xx, xy, yx, yy;
} Matrix;

typedef struct {
    Matrix linear;
    Offset shift;
} Affine;

/* By how much it multiplies lengths, on average. */
static inline double affine_scale(Affine map)
{
    return sqrt(fabs(map.linear.xx * map.linear.yy - map.linear.xy * map.linear.yx));
}

Matrix matrix_product(Matrix a, Matrix b);
Offset matrix_apply(Matrix m, Offset p);

/* Mirror, rotation and stretch together. Its determinant is 1 or -1. */
Matrix view_matrix(const Scene *scene);
Matrix view_inverse(const Scene *scene);
/* Sets mirror, rotation and stretch from any invertible matrix, whose scale is ignored. */
void view_set_matrix(Scene *scene, Matrix matrix);

double view_log2_zoom(const Scene *scene);
void view_set_log2_zoom(Scene *scene, double log2_zoom);

/* Bits that place a point far more finely than any picture of this view can show. */
mpfr_prec_t view_precision(const Scene *scene);

/* The point at `offset`, at the precision that `re` and `im` already have. */
void view_point(const Scene *scene, Offset offset, mpfr_t re, mpfr_t im);
/* The inverse of view_point. Huge or infinite for a point far outside a deep view. */
Offset view_offset(const Scene *scene, const mpfr_t re, const mpfr_t im);
/* Centres the view on a point, written with the digits that the zoom needs and `extra_digits`. */
void view_set_centre(Scene *scene, const mpfr_t re, const mpfr_t im, int extra_digits);

/* These keep the centre to the digits that the new zoom needs, and a few more. A coordinate that
 * does not move keeps all of its own. Like the other setters, they stop at the scene's limits. */
void view_pan(Scene *scene, Offset new_centre);
void view_zoom_about(Scene *scene, Offset fixed, double doublings);

/* Takes a screen offset of `from` to the offset at which `to` shows the same point. */
Affine view_between(const Scene *from, const Scene *to);

/* Frames the whole set, for the scene's formula, power and plane. */
void view_go_home(Scene *scene);
