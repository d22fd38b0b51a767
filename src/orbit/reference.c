/* An error made where the derivative has grown large amounts to a much smaller move of the start,
 * so bits are dropped as it grows, and taken up again when a pass near 0 shrinks it. */
#include "orbit/reference.h"

#include "base/large_memory.h"
#include "base/memory.h"
#include "kernel/job.h"

#include <stdlib.h>

/* An orbit whose derivative has shrunk by this many bits is attracted to a cycle. */
#define SETTLED_BITS 100
/* Often enough to stop within milliseconds. Beyond SLOW_STEP_BITS, that takes a report a step. */
#define STEPS_BETWEEN_REPORTS 256
#define SLOW_STEP_BITS 8192

struct Reference {
    OrbitKind kind;
    Map map;
    bool folds, forgetful;
    double escape_radius, tolerance;
    double settled; /* the orbit ends before log2 of `product` falls below this */

    Stepper *stepper; /* holds the last point */
    long most_bits;
    FloatexpMatrix jacobian; /* of the last point, by whatever neighbours differ in */
    FloatexpMatrix product;  /* its derivative by z, leaving out a first step from 0 */

    FloatexpComplex *points;
    FloatexpParts *squares;
    size_t count, capacity, squares_capacity;
    size_t forgotten;      /* of the `count` points computed */
    double peak_gains[64]; /* of the steps from 2^i + 1 to 2^(i + 1) */
    bool ended;
    double miss;
};

static bool out_of_memory(const Reference *reference, Error *err)
{
    return error_set(err, ERROR_FAILED,
                     "no memory for a reference orbit of over %zu steps; lower --iterations",
                     reference->count);
}

/* Where the point of this step is kept. */
static size_t slot_of(const Reference *reference, size_t step)
{
    return reference->forgetful ? 0 : step - reference->forgotten;
}

static bool make_room(Reference *reference, Error *err)
{
    size_t slot = slot_of(reference, reference->count);
    if (slot == reference->capacity) {
        FloatexpComplex *points =
            memory_grow(reference->points, &reference->capacity, sizeof *points);
        if (!points)
            return out_of_memory(reference, err);
        reference->points = points;
    }
    if (reference->folds && slot == reference->squares_capacity) {
        FloatexpParts *squares =
            memory_grow(reference->squares, &reference->squares_capacity, sizeof *squares);
        if (!squares)
            return out_of_memory(reference, err);
        reference->squares = squares;
    }
    return true;
}

static void record_z(Reference *reference)
{
    size_t slot = slot_of(reference, reference->count);
    reference->points[slot] = stepper_point(reference->stepper);
    if (reference->folds)
        reference->squares[slot] = stepper_power(reference->stepper);
    reference->count++;
}

static void step_jacobian(Reference *reference)
{
    if (reference->count == 1 && reference->kind != ORBIT_OF_POINT)
        return;
    size_t last = slot_of(reference, reference->count - 1);
    FloatexpMatrix step =
        floatexp_step_jacobian(reference->map, reference->points[last],
                               reference->folds ? &reference->squares[last] : NULL);
    FloatexpMatrix jacobian = floatexp_product(step, reference->jacobian);
    if (reference->kind == ORBIT_OF_PARAMETER)
        jacobian = floatexp_sum(jacobian, FLOATEXP_IDENTITY);
    reference->jacobian = floatexp_normalised(jacobian);
    reference->product = floatexp_normalised(floatexp_product(step, reference->product));
}

/* Returns log2 of the new point's least derivative. */
static double step(Reference *reference)
{
    step_jacobian(reference);
    double gain = floatexp_log2_least_gain(reference->jacobian);
    double *peak = &reference->peak_gains[63 - __builtin_clzll((reference->count - 1) | 1)];
    *peak = larger(*peak, gain);
    double needed = larger(-(gain + reference->tolerance), STEPPER_LEAST_BITS);
    stepper_step(reference->stepper, (long)smaller(needed, (double)reference->most_bits));
    record_z(reference);
    return gain;
}

static bool ends_here(Reference *reference, double gain, double reach)
{
    reference->miss = -INFINITY;
    if (reference->count == 1 && reference->kind != ORBIT_OF_POINT)
        return false;
    FloatexpComplex z = reference->points[slot_of(reference, reference->count - 1)];
    if (has_escaped(z, reference->escape_radius))
        return true;
    /* The derivative is least just after the cycle's closest pass to 0. Ending on that pass lets a
     * rebased sample keep the precision that holds it in the basin, however small that is. */
    double size = floatexp_log2(z);
    int power = reference->map.power;
    if (floatexp_log2_gain(reference->product) + quick_log2(power) + (power - 1) * size <
        reference->settled)
        return true;
    /* The ball method, to first order: z is 0 for a neighbour |z| / |dz/dc| away. */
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
    reference->forgetful = desc->forgetful;
    reference->folds = map_shape(desc->map) == SHAPE_FOLDED;
    reference->escape_radius = desc->escape_radius;
    reference->tolerance = smaller(desc->tolerance, -STEPPER_LEAST_BITS);
    /* A point that passes near 0 loses derivative without being attracted to anything, but no more
     * than this unless a neighbour within any usable reach lands on 0. */
    reference->settled = -SETTLED_BITS;
    if (desc->kind == ORBIT_OF_POINT)
        reference->settled += (desc->map.power - 1) * reference->tolerance;

    reference->most_bits = (long)-(reference->settled + reference->tolerance);
    reference->stepper = stepper_create(&(StepperDesc){
        .map = desc->map,
        .c_re = desc->c_re,
        .c_im = desc->c_im,
        .start_re = desc->start_re,
        .start_im = desc->start_im,
        .escape_radius = desc->escape_radius,
        .most_bits = reference->most_bits,
    });
    reference->jacobian = reference->product = FLOATEXP_IDENTITY;
    return reference;
}

void reference_destroy(Reference *reference)
{
    if (!reference)
        return;
    stepper_destroy(reference->stepper);
    free(reference->points);
    free(reference->squares);
    free(reference);
}

bool reference_extend(Reference *reference, uint64_t length, double reach, const Monitor *monitor,
                      Error *err)
{
    if (reference->count == 0) {
        if (!make_room(reference, err))
            return false;
        record_z(reference);
    }
    double gain = floatexp_log2_least_gain(reference->jacobian);
    while (!(reference->ended = ends_here(reference, gain, reach)) && reference->count <= length) {
        if (reference->count % STEPS_BETWEEN_REPORTS == 0 ||
            reference->most_bits > SLOW_STEP_BITS) {
            double progress =
                larger((double)reference->count / (double)length, gain / larger(-reach, 1));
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
    uint32_t last = (uint32_t)slot_of(reference, reference->count - 1);
    return (Orbit){reference->points, reference->squares, last,
                   reference->ended,  reference->miss,    reference->escape_radius};
}

uint64_t reference_steps(const Reference *reference)
{
    return reference->count ? reference->count - 1 : 0;
}

void reference_forget(Reference *reference, uint32_t kept)
{
    size_t last = slot_of(reference, reference->count - 1);
    if (last <= kept)
        return;
    reference->points[kept + 1] = reference->points[last];
    if (reference->folds)
        reference->squares[kept + 1] = reference->squares[last];
    reference->forgotten += last - (kept + 1);
}

double reference_peak_gain(const Reference *reference, uint64_t step)
{
    double peak = 0;
    for (int i = 0; i < __builtin_ctzll(step); i++)
        peak = larger(peak, reference->peak_gains[i]);
    return peak;
}

long reference_bits(const Reference *reference)
{
    return reference->most_bits;
}

size_t reference_bytes(const Reference *reference)
{
    return (reference->count - reference->forgotten) * reference_bytes_per_step(reference->map);
}

size_t reference_bytes_per_step(Map map)
{
    return sizeof(FloatexpComplex) + (map_shape(map) == SHAPE_FOLDED ? sizeof(FloatexpParts) : 0);
}
