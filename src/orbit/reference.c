/* An error made where the derivative has grown large amounts to a much smaller move of the start,
 * so bits are dropped as it grows, and taken up again when a pass near 0 shrinks it. */
#include "orbit/reference.h"

#include "base/memory.h"
#include "kernel/job.h"
#include "orbit/fixed.h"
#include "orbit/quadratic.h"

#include <stdlib.h>

/* An orbit whose derivative has shrunk by this many bits is attracted to a cycle. */
#define SETTLED_BITS 100
#define LEAST_BITS 64

struct Reference {
    OrbitKind kind;
    Map map;
    bool folds;
    double escape_norm, tolerance;
    double settled; /* the orbit ends before log2 of `product` falls below this */

    Quadratic *quadratic; /* holds the last point, if it can */
    FixedOrbit *fixed;    /* otherwise */
    long most_bits;
    WideMatrix slope;   /* of the last point, by whatever neighbours differ in */
    WideMatrix product; /* its derivative by z, leaving out a first step from 0 */

    WideComplex *points;
    WideParts *squares;
    size_t count, capacity;
    bool ended;
    double miss;
};

static bool make_room(Reference *reference, Error *err)
{
    if (reference->count < reference->capacity)
        return true;
    size_t capacity = reference->capacity ? 2 * reference->capacity : 1 << 14;
    WideComplex *points = memory_resize_large(reference->points, capacity, sizeof *points);
    if (points)
        reference->points = points;
    WideParts *squares = NULL;
    if (reference->folds &&
        (squares = memory_resize_large(reference->squares, capacity, sizeof *squares)))
        reference->squares = squares;
    if (!points || (reference->folds && !squares))
        return error_set(err, ERROR_FAILED, "no memory for a reference orbit of %zu steps",
                         capacity);
    reference->capacity = capacity;
    return true;
}

static void record_z(Reference *reference)
{
    reference->points[reference->count] = reference->quadratic
                                              ? quadratic_point(reference->quadratic)
                                              : wide_from_parts(fixed_point(reference->fixed));
    if (reference->folds)
        reference->squares[reference->count] = fixed_power(reference->fixed);
    reference->count++;
}

static void step_slope(Reference *reference)
{
    size_t last = reference->count - 1;
    if (last == 0 && reference->kind != ORBIT_OF_POINT)
        return;
    WideMatrix step = wide_step_slope(reference->map, reference->points[last],
                                      reference->folds ? &reference->squares[last] : NULL);
    WideMatrix slope = wide_product(step, reference->slope);
    if (reference->kind == ORBIT_OF_PARAMETER)
        slope = wide_sum(slope, WIDE_IDENTITY);
    reference->slope = wide_normalised(slope);
    reference->product = wide_normalised(wide_product(step, reference->product));
}

/* Returns log2 of the new point's least derivative. */
static double step(Reference *reference)
{
    step_slope(reference);
    double gain = wide_log2_least_gain(reference->slope);
    double needed = larger(-(gain + reference->tolerance), LEAST_BITS);
    long bits = (long)smaller(needed, (double)reference->most_bits);
    if (reference->quadratic)
        quadratic_step(reference->quadratic, bits);
    else
        fixed_step(reference->fixed, bits);
    record_z(reference);
    return gain;
}

static bool ends_here(Reference *reference, double gain, double reach)
{
    reference->miss = -INFINITY;
    if (reference->count == 1 && reference->kind != ORBIT_OF_POINT)
        return false;
    WideComplex z = reference->points[reference->count - 1];
    if (z.exponent >= 0 &&
        (z.x * z.x + z.y * z.y) * quick_exp2(2 * z.exponent) > reference->escape_norm)
        return true;
    /* The derivative is least just after the cycle's closest pass to 0. Ending on that pass lets a
     * rebased sample keep the precision that holds it in the basin, however small that is. */
    double size = wide_log2(z);
    int power = reference->map.power;
    if (wide_log2_gain(reference->product) + quick_log2(power) + (power - 1) * size <
        reference->settled)
        return true;
    double miss = size - gain;
    if (miss < reach)
        reference->miss = miss;
    return miss < reach;
}

Reference *reference_create(const ReferenceDesc *desc)
{
    Reference *reference = memory_zeroed(1, sizeof *reference);
    reference->kind = desc->kind;
    reference->map = desc->map;
    reference->folds = map_shape(desc->map) == SHAPE_FOLDED;
    reference->escape_norm = desc->escape_radius * desc->escape_radius;
    reference->tolerance = smaller(desc->tolerance, -LEAST_BITS);
    /* A point that passes near 0 loses derivative without being attracted to anything, but no more
     * than this unless a neighbour within any usable reach lands on 0. */
    reference->settled = -SETTLED_BITS;
    if (desc->kind == ORBIT_OF_POINT)
        reference->settled += (desc->map.power - 1) * reference->tolerance;

    reference->most_bits = (long)-(reference->settled + reference->tolerance);
    if (quadratic_suits(desc, reference->most_bits))
        reference->quadratic = quadratic_create(desc, reference->most_bits);
    else
        reference->fixed = fixed_create(desc, reference->most_bits);
    reference->slope = reference->product = WIDE_IDENTITY;
    return reference;
}

void reference_destroy(Reference *reference)
{
    if (!reference)
        return;
    quadratic_destroy(reference->quadratic);
    fixed_destroy(reference->fixed);
    free(reference->points);
    free(reference->squares);
    free(reference);
}

bool reference_extend(Reference *reference, uint32_t length, double reach, const Monitor *monitor,
                      Error *err)
{
    if (reference->count == 0) {
        if (!make_room(reference, err))
            return false;
        record_z(reference);
    }
    double gain = wide_log2_least_gain(reference->slope);
    while (!(reference->ended = ends_here(reference, gain, reach)) && reference->count <= length) {
        /* Often enough to stop within milliseconds, however many the digits. */
        if (reference->count % 256 == 0 || reference->most_bits > 8192) {
            double progress = larger((double)reference->count / length, gain / larger(-reach, 1));
            if (!monitor_report(monitor, "reference orbit", smaller(progress, 1), err))
                return false;
        }
        if (!make_room(reference, err))
            return false;
        gain = step(reference);
    }
    return true;
}

Orbit reference_orbit(const Reference *reference)
{
    return (Orbit){reference->points, reference->squares, (uint32_t)reference->count - 1,
                   reference->ended,  reference->miss,    sqrt(reference->escape_norm)};
}
