/* An error made where the derivative has grown large amounts to a much smaller move of the start,
 * so bits are dropped as it grows, and taken up again when a pass near 0 shrinks it.
 *
 * Points come from the stepper, or in stretches from the shooter. Both have far more digits than a
 * point keeps, so it is the true one, rounded, and all else here follows from the points alone. */
#include "orbit/reference.h"

#include "base/large_memory.h"
#include "base/memory.h"
#include "kernel/job.h"
#include "orbit/gain.h"

#include <stdlib.h>

/* An orbit whose derivative has shrunk by this many bits is attracted to a cycle. */
#define SETTLED_BITS 100
/* Often enough to stop within milliseconds. Beyond SLOW_STEP_BITS, that takes a report a step. */
#define STEPS_BETWEEN_REPORTS 256
#define SLOW_STEP_BITS 8192
/* The digits go so far beyond the tolerance, so that their errors do not decide a rounding. */
#define ROUNDING_BITS 32
/* An orbit whose tolerance leaves its points fewer bits than this is spent: from there on it is one
 * of many that the tolerance allows. So it starts afresh from its rounded point, on the stepper. */
#define SPENT_BITS 48
/* A point whose miss is within so many bits of the least is a place to repeat the orbit from. */
#define NEAR_BITS 2

/* What follows from the points so far. */
typedef struct {
    size_t count; /* of them */
    Gain gain;
    double peak; /* the highest gain since the last step that was a power of two */
    double miss, nearest;
    uint64_t near_step;
} Progress;

struct Reference {
    OrbitKind kind;
    bool folds, forgetful, looks_ahead, spent;
    double tolerance;
    double settled; /* the orbit ends before log2 of its derivative by z falls below this */
    StepperDesc orbit;
    MpComplex c;

    Stepper *stepper; /* holds the last point computed */
    Shooter *shooter; /* may be NULL */
    const Reference *guide;
    Crew *crew;

    FloatexpComplex *points;
    FloatexpParts *squares;
    size_t capacity, squares_capacity;
    Progress progress;
    size_t ahead;          /* points that have been computed, but not yet taken */
    size_t forgotten;      /* of the points taken */
    uint32_t kept;         /* the points up to this one are the orbit's beginning */
    double peak_gains[64]; /* of the steps from 2^i + 1 to 2^(i + 1) */
    bool ended;
    double miss;
};

static bool out_of_memory(const Reference *reference, Error *err)
{
    return error_set(err, ERROR_FAILED,
                     "no memory for a reference orbit of over %zu steps; lower --iterations",
                     reference->progress.count);
}

/* Where the point of this step is kept. */
static size_t slot_of(const Reference *reference, size_t step)
{
    return reference->forgetful ? 0 : step - reference->forgotten;
}

static bool make_room(Reference *reference, size_t more)
{
    size_t last = slot_of(reference, reference->progress.count + more - 1);
    while (last >= reference->capacity) {
        FloatexpComplex *points =
            memory_grow(reference->points, &reference->capacity, sizeof *points);
        if (!points)
            return false;
        reference->points = points;
    }
    while (reference->folds && last >= reference->squares_capacity) {
        FloatexpParts *squares =
            memory_grow(reference->squares, &reference->squares_capacity, sizeof *squares);
        if (!squares)
            return false;
        reference->squares = squares;
    }
    return true;
}

static void record_z(Reference *reference, size_t slot)
{
    /* By its members, as one wide load would wait for the stores that made them. */
    FloatexpComplex z = stepper_point(reference->stepper);
    reference->points[slot] = (FloatexpComplex){z.x, z.y, z.exponent};
    if (reference->folds)
        reference->squares[slot] = stepper_power(reference->stepper);
}

static void step_alone(Reference *reference, double gain, size_t slot)
{
    double spare = reference->folds || reference->spent ? 0 : ROUNDING_BITS;
    double needed = larger(spare - (gain + reference->tolerance), STEPPER_LEAST_BITS);
    stepper_step(reference->stepper, (long)smaller(needed, (double)reference->orbit.most_bits));
    record_z(reference, slot);
}

static void start_afresh(Reference *reference, FloatexpComplex z)
{
    MPFR_DECL_INIT(re, DBL_MANT_DIG);
    MPFR_DECL_INIT(im, DBL_MANT_DIG);
    mpfr_set_d(re, z.x, MPFR_RNDN);
    mpfr_set_d(im, z.y, MPFR_RNDN);
    mpfr_mul_2si(re, re, z.exponent, MPFR_RNDN);
    mpfr_mul_2si(im, im, z.exponent, MPFR_RNDN);
    StepperDesc desc = reference->orbit;
    desc.start_re = re;
    desc.start_im = im;
    stepper_destroy(reference->stepper);
    reference->stepper = stepper_create(&desc);
    reference->ahead = 0;
    reference->spent = true;
}

/* For a point that has bits below what the tolerance makes sure of, which is 2^grid. */
static void round_coarsely(Reference *reference, FloatexpComplex *z, int grid)
{
    double scale = quick_exp2(z->exponent - grid);
    *z = floatexp_complex(round(z->x * scale) + 0.0, round(z->y * scale) + 0.0, grid);
    if (grid > -SPENT_BITS && !has_escaped(*z, reference->orbit.escape_radius))
        start_afresh(reference, *z);
}

static inline __attribute__((always_inline)) bool
ends_here(Reference *reference, Progress *progress, int power, double reach)
{
    reference->miss = -INFINITY;
    if (progress->count == 1 && reference->kind != ORBIT_OF_POINT)
        return false;
    FloatexpComplex z = reference->points[slot_of(reference, progress->count - 1)];
    double size = floatexp_log2(z);
    if (UNLIKELY(size > 0.9) && has_escaped(z, reference->orbit.escape_radius))
        return true;
    /* The derivative is least just after the cycle's closest pass to 0. Ending on that pass lets a
     * rebased sample keep the precision that holds it in the basin, however small that is. */
    if (gain_log2_product(&progress->gain) + quick_log2(power) + (power - 1) * size <
        reference->settled)
        return true;
    /* The ball method, to first order: z is 0 for a neighbour |z| / |dz/dc| away. */
    double miss = progress->miss = size - progress->gain.gain;
    progress->near_step =
        miss < progress->nearest + NEAR_BITS ? progress->count - 1 : progress->near_step;
    progress->nearest = smaller(progress->nearest, miss);
    if (miss < reach)
        reference->miss = miss;
    return miss < reach;
}

static inline __attribute__((always_inline)) void
take_point(Reference *reference, Progress *progress, Map map, bool folds)
{
    size_t step = progress->count++;
    size_t last = slot_of(reference, step - 1);
    size_t slot = slot_of(reference, step);
    if (step > 1 || reference->kind == ORBIT_OF_POINT)
        gain_step(&progress->gain, map, reference->kind == ORBIT_OF_PARAMETER,
                  reference->points[last], folds ? &reference->squares[last] : NULL);
    double gain = progress->gain.gain;
    progress->peak = larger(progress->peak, gain);
    if (UNLIKELY((step & (step - 1)) == 0) && step > 1) {
        reference->peak_gains[__builtin_ctzll(step) - 1] = progress->peak;
        progress->peak = 0;
    }
    if (reference->ahead)
        reference->ahead--;
    else
        step_alone(reference, gain, slot);
    double grid = larger(gain, reference->settled) + reference->tolerance;
    FloatexpComplex *z = &reference->points[slot];
    if (!folds && UNLIKELY(grid > z->exponent - POINT_FRACTION_BITS) && !reference->spent)
        round_coarsely(reference, z, (int)ceil(grid));
}

/* Takes points up to step `last`, or to the end. `folds` is a constant, as is a usual map. */
static inline __attribute__((always_inline)) void take_points(Reference *reference, uint64_t last,
                                                              double reach, Map map, bool folds)
{
    Progress progress = reference->progress;
    bool ended = false;
    while (!ended && progress.count <= last) {
        take_point(reference, &progress, map, folds);
        ended = ends_here(reference, &progress, map.power, reach);
    }
    reference->progress = progress;
    reference->ended = ended;
}

static void copy_part(mpfr_ptr to, mpfr_srcptr from)
{
    mpfr_init2(to, mpfr_get_prec(from));
    mpfr_set(to, from, MPFR_RNDN);
}

Reference *reference_create(const ReferenceDesc *desc)
{
    Reference *reference = memory_zeroed(1, sizeof *reference);
    reference->kind = desc->kind;
    reference->forgetful = desc->forgetful;
    reference->looks_ahead = desc->looks_ahead;
    reference->folds = map_shape(desc->map) == SHAPE_FOLDED;
    reference->tolerance = smaller(desc->tolerance, -STEPPER_LEAST_BITS);
    /* A point that passes near 0 loses derivative without being attracted to anything, but no more
     * than this unless a neighbour within any usable reach lands on 0. */
    reference->settled = -SETTLED_BITS;
    if (desc->kind == ORBIT_OF_POINT)
        reference->settled += (desc->map.power - 1) * reference->tolerance;

    copy_part(reference->c.re, desc->c_re);
    copy_part(reference->c.im, desc->c_im);
    double fine = reference->tolerance - (reference->folds ? 0 : ROUNDING_BITS);
    StepperDesc *orbit = &reference->orbit;
    *orbit = (StepperDesc){.map = desc->map,
                           .c_re = reference->c.re,
                           .c_im = reference->c.im,
                           .start_re = desc->start_re,
                           .start_im = desc->start_im,
                           .escape_radius = desc->escape_radius,
                           .most_bits = (long)-(reference->settled + fine)};
    reference->stepper = stepper_create(orbit);
    reference->guide = desc->kind == ORBIT_OF_POINT ? desc->guide : reference;
    const Shooter *guide = reference->guide ? reference->guide->shooter : NULL;
    if (!desc->forgetful && (guide || desc->kind != ORBIT_OF_POINT))
        reference->shooter = shooter_create(&(ShooterDesc){orbit, fine, guide});
    reference->progress = (Progress){.gain = GAIN_OF_ONE, .nearest = INFINITY};
    reference->kept = UINT32_MAX;
    return reference;
}

void reference_destroy(Reference *reference)
{
    if (!reference)
        return;
    stepper_destroy(reference->stepper);
    shooter_destroy(reference->shooter);
    mp_complex_clear(&reference->c);
    free(reference->points);
    free(reference->squares);
    free(reference);
}

void reference_use_crew(Reference *reference, Crew *crew)
{
    reference->crew = crew;
}

/* Computes a stretch ahead, if that pays. */
static bool shoot_ahead(Reference *reference, uint64_t length, double reach, const Monitor *monitor,
                        Error *err)
{
    const Progress *progress = &reference->progress;
    const Reference *guide = reference->guide;
    uint64_t step = progress->count - 1;
    uint64_t guided = reference_steps(guide);
    OrbitFront front = {.step = step,
                        .stepper = reference->stepper,
                        .gain = progress->gain.gain,
                        .miss = progress->miss,
                        .nearest = progress->nearest,
                        .near_step = progress->near_step,
                        .guide_points = guide->points,
                        .guide_length = guided < guide->kept ? (uint32_t)guided : guide->kept,
                        .reach = reach,
                        .steps = length - step + (reference->looks_ahead ? step : 0)};
    uint32_t steps = shooter_aim(reference->shooter, &front, reference->crew);
    if (steps == 0)
        return true;
    FloatexpComplex *points =
        make_room(reference, steps) ? &reference->points[slot_of(reference, step + 1)] : NULL;
    ShotResult result = shooter_shoot(reference->shooter, reference->crew, points,
                                      &reference->stepper, monitor, err);
    reference->ahead = result == SHOT_HIT ? steps : 0;
    return result != SHOT_STOPPED;
}

/* Passes on the orbit's own progress, whatever is being done for it. */
typedef struct {
    const Monitor *outer;
    double fraction;
} Watch;

static bool report(void *context, const char *stage, double fraction)
{
    (void)stage;
    (void)fraction;
    const Watch *watch = context;
    const Monitor *outer = watch->outer;
    return !outer || outer->report(outer->context, "reference orbit", watch->fraction);
}

/* Goes as far as it can before there is something to report, or to ask the shooter. */
static bool advance(Reference *reference, uint64_t length, double reach, const Monitor *monitor,
                    Error *err)
{
    uint64_t step = reference->progress.count - 1;
    Shooter *shooter = reference->spent ? NULL : reference->shooter;
    if (shooter && !reference->ahead && step >= shooter_due(shooter) &&
        !shoot_ahead(reference, length, reach, monitor, err))
        return false;
    uint64_t last = step + reference->ahead;
    if (!reference->ahead) {
        last += reference->orbit.most_bits > SLOW_STEP_BITS ? 1 : STEPS_BETWEEN_REPORTS;
        last = shooter && shooter_due(shooter) < last ? shooter_due(shooter) : last;
    }
    last = last < length ? last : length;
    if (!make_room(reference, last - step))
        return out_of_memory(reference, err);
    Map map = reference->orbit.map;
    if (reference->folds)
        take_points(reference, last, reach, map, true);
    else if (map.power == 2)
        take_points(reference, last, reach, (Map){.power = 2}, false);
    else
        take_points(reference, last, reach, map, false);
    return true;
}

bool reference_extend(Reference *reference, uint64_t length, double reach, const Monitor *monitor,
                      Error *err)
{
    Progress *progress = &reference->progress;
    if (progress->count == 0) {
        if (!make_room(reference, 1))
            return out_of_memory(reference, err);
        record_z(reference, progress->count++);
    }
    reference->ended = ends_here(reference, progress, reference->orbit.map.power, reach);
    Watch watch = {.outer = monitor};
    Monitor own = {report, &watch};
    while (!reference->ended && progress->count <= length) {
        watch.fraction = smaller(larger((double)progress->count / (double)length,
                                        progress->gain.gain / larger(-reach, 1)),
                                 1);
        if (!monitor_report(&own, "", 0, err) || !advance(reference, length, reach, &own, err))
            return false;
    }
    return true;
}

Orbit reference_orbit(const Reference *reference)
{
    uint32_t last = (uint32_t)slot_of(reference, reference->progress.count - 1);
    return (Orbit){reference->points, reference->squares, last,
                   reference->ended,  reference->miss,    reference->orbit.escape_radius};
}

uint64_t reference_steps(const Reference *reference)
{
    return reference->progress.count ? reference->progress.count - 1 : 0;
}

void reference_forget(Reference *reference, uint32_t kept)
{
    size_t last = slot_of(reference, reference->progress.count - 1);
    if (last <= kept)
        return;
    memmove(&reference->points[kept + 1], &reference->points[last],
            (reference->ahead + 1) * sizeof *reference->points);
    reference->kept = kept < reference->kept ? kept : reference->kept;
    if (reference->folds)
        reference->squares[kept + 1] = reference->squares[last];
    reference->forgotten += last - (kept + 1);
}

double reference_peak_gain(const Reference *reference, uint64_t step)
{
    /* The steps since the last power of two have no entry yet. */
    double peak = step >= reference->progress.count ? reference->progress.peak : 0;
    for (int i = 0; i < __builtin_ctzll(step); i++)
        peak = larger(peak, reference->peak_gains[i]);
    return peak;
}

Shooter *reference_shooter(Reference *reference)
{
    return reference->shooter;
}

long reference_bits(const Reference *reference)
{
    return reference->orbit.most_bits;
}

size_t reference_bytes(const Reference *reference)
{
    return (reference->progress.count - reference->forgotten) *
           reference_bytes_per_step(reference->orbit.map);
}

size_t reference_bytes_per_step(Map map)
{
    return sizeof(FloatexpComplex) + (map_shape(map) == SHAPE_FOLDED ? sizeof(FloatexpParts) : 0);
}
