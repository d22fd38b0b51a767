#include "orbit/nucleus_shot.h"

#include "kernel/job.h"
#include "orbit/bulb.h"
#include "orbit/gain.h"
#include "orbit/reference.h"

#include <stdlib.h>

/* Below this the stepper is as quick. */
#define LEAST_SHOT_PERIOD 1024
/* The size of such a nucleus is rounded to so many parts of a doubling, as the two ways of finding
 * it agree only to about the period times a double's precision. */
#define SIZE_GRAIN 1024
/* Beyond the goal, for the roundings of a whole period. */
#define GUARD_BITS 24
/* Of the progress shown, for the first orbit and for the passes. */
#define STAGE_SHARE 0.5
#define STEPS_BETWEEN_REPORTS 65536

typedef struct {
    Nucleus *nucleus;
    Map map;
    Crew *crew;
    const Monitor *outer;
    Monitor monitor;
    double progress;
    Reference *reference;
    Shooting shooting;
    PieceSurvey *surveys;
    BulbTest bulb_test;
} Approach;

static bool report(void *context, const char *stage, double fraction)
{
    (void)stage;
    const Approach *approach = context;
    double progress = approach->progress + STAGE_SHARE * fraction;
    return !approach->outer ||
           approach->outer->report(approach->outer->context, NUCLEUS_STAGE, progress);
}

static double log2_modulus(FloatexpComplex z)
{
    return log2(hypot(z.x, z.y)) + z.exponent;
}

static void set_size(Approach *approach, FloatexpComplex by_c, double log2_gain)
{
    Nucleus *nucleus = approach->nucleus;
    nucleus->jacobian = (Jacobian){.matrix = {by_c.x, -by_c.y, by_c.y, by_c.x},
                                   .exponent = by_c.exponent,
                                   .determinant = by_c.x * by_c.x + by_c.y * by_c.y};
    nucleus->log2_size = -log2_modulus(by_c) - log2_gain / (approach->map.power - 1);
}

/* Fills in the surveys, the size and the first error, from the points of the first guess. */
static ShotResult survey(Approach *approach, Error *err)
{
    const FloatexpComplex *points = reference_orbit(approach->reference).points;
    Gain gain = GAIN_OF_ONE;
    uint64_t step = 1;
    double nearest = INFINITY;
    for (int k = 0; k < approach->shooting.count; k++) {
        PieceSurvey *piece = &approach->surveys[k];
        *piece = (PieceSurvey){piece->steps, gain.gain, gain.gain, INFINITY};
        for (uint32_t i = 0; i < piece->steps; i++, step++) {
            if (step % STEPS_BETWEEN_REPORTS == 0 &&
                !monitor_report(&approach->monitor, "", 0, err))
                return SHOT_STOPPED;
            piece->miss = smaller(piece->miss, floatexp_log2(points[step]) - gain.gain);
            bulb_test_add(&approach->bulb_test, approach->map.power, step, points[step],
                          gain.jacobian, gain_log2_product(&gain));
            gain_step(&gain, approach->map, true, points[step], NULL);
            piece->least_gain = smaller(piece->least_gain, gain.gain);
        }
        nearest = smaller(nearest, piece->miss);
    }
    approach->surveys[approach->shooting.count] = (PieceSurvey){0, gain.gain, gain.gain, INFINITY};
    FloatexpMatrix m = gain.jacobian;
    set_size(approach, floatexp_complex(m.xx, m.yx, m.exponent), gain_log2_product(&gain));
    Shooting *shooting = &approach->shooting;
    shooting->error = larger(floatexp_log2(points[step]) - gain.gain, shooting->tolerance);
    bool hopeful = gain_log2_product(&gain) > LOG2_CLOSED_GAIN + 1 &&
                   shooting->error < nearest - SHOOTING_LEAST_SURE_BITS;
    return hopeful ? SHOT_HIT : SHOT_MISSED;
}

/* Gives the numbers the digits for the size that the survey has found. */
static bool widen(Approach *approach)
{
    Shooting *shooting = &approach->shooting;
    const Shooting narrow = *shooting;
    double least_gain = 0;
    for (int k = 0; k < shooting->count; k++)
        least_gain = smaller(least_gain, approach->surveys[k].least_gain);
    shooting->tolerance = approach->nucleus->log2_size - NUCLEUS_SPARE_BITS - GUARD_BITS;
    double places = -(shooting->tolerance + least_gain);
    int bits = shooting->digit_bits = shooting_digit_bits(shooting->power, places);
    if (!bits)
        return false;
    int stride = shooting->stride = digits_for(places, bits);
    shooting->c = calloc(((size_t)shooting->count + 2) * (size_t)stride, sizeof(Digit));
    if (!shooting->c)
        return false;
    shooting->starts = shooting->c + stride;
    digits_from_mp(shooting->c, stride, 0, &approach->nucleus->c, bits);
    memcpy(shooting->starts, shooting->c, (size_t)stride * sizeof(Digit));
    for (int k = 1; k < shooting->count; k++)
        digits_recut(shooting->starts + (ptrdiff_t)k * stride, stride, bits,
                     narrow.starts + (ptrdiff_t)k * narrow.stride, narrow.stride,
                     narrow.digit_bits);
    return true;
}

/* On a hit the nucleus has the new c. */
static ShotResult close_in(Approach *approach, double log2_reach, Error *err)
{
    Nucleus *nucleus = approach->nucleus;
    if (!reference_extend(approach->reference, nucleus->period, -INFINITY, &approach->monitor, err))
        return err->kind == ERROR_CANCELLED ? SHOT_STOPPED : SHOT_MISSED;
    Shooting *shooting = &approach->shooting;
    if (reference_steps(approach->reference) < nucleus->period ||
        !shooter_pieces(reference_shooter(approach->reference), nucleus->period, shooting,
                        &approach->surveys))
        return SHOT_MISSED;
    approach->progress = STAGE_SHARE;
    ShotResult result = survey(approach, err);
    if (result == SHOT_HIT && !(shooting->error < log2_reach - 1 && widen(approach)))
        result = SHOT_MISSED;
    if (result != SHOT_HIT)
        return result;
    ShootingSlopes slopes;
    result = shooting_solve(shooting, approach->crew, &slopes, &approach->monitor, err);
    if (result == SHOT_HIT) {
        mp_complex_clear(&nucleus->c);
        mp_complex_init(&nucleus->c, (mpfr_prec_t)shooting->stride * shooting->digit_bits);
        digits_to_mp(&nucleus->c, (Digits){shooting->c, shooting->stride, 0}, shooting->digit_bits);
        set_size(approach, slopes.by_c, log2_modulus(slopes.by_start));
        nucleus->bulb = bulb_test_result(&approach->bulb_test, approach->map.power,
                                         &nucleus->jacobian, nucleus->log2_size);
    }
    free(shooting->c);
    return result;
}

static ShotResult shoot(Nucleus *nucleus, Map map, double log2_reach, Crew *crew,
                        const Monitor *monitor, Error *err)
{
    Approach approach = {.nucleus = nucleus,
                         .map = map,
                         .crew = crew,
                         .outer = monitor,
                         .monitor = {report, &approach},
                         .bulb_test = bulb_test_begin(nucleus->period)};
    approach.reference =
        reference_create(&(ReferenceDesc){.kind = ORBIT_OF_PARAMETER,
                                          .map = map,
                                          .c_re = nucleus->c.re,
                                          .c_im = nucleus->c.im,
                                          .escape_radius = TANGENT_ORBIT_ESCAPE_RADIUS,
                                          .tolerance = -(double)mpfr_get_prec(nucleus->c.re)});
    reference_use_crew(approach.reference, crew);
    Error failure = {0};
    ShotResult result = reference_shooter(approach.reference)
                            ? close_in(&approach, log2_reach, &failure)
                            : SHOT_MISSED;
    if (result == SHOT_STOPPED)
        error_set(err, failure.kind, "%s", failure.message);
    reference_destroy(approach.reference);
    free(approach.surveys);
    return result;
}

NucleusResult nucleus_find(Nucleus *nucleus, Map map, double log2_reach, Crew *crew,
                           const Monitor *monitor, Error *err)
{
    if (nucleus->period < LEAST_SHOT_PERIOD || map_shape(map) == SHAPE_FOLDED)
        return nucleus_refine(nucleus, map, log2_reach, monitor, err);
    ShotResult approach = crew ? shoot(nucleus, map, log2_reach, crew, monitor, err) : SHOT_MISSED;
    NucleusResult result = approach == SHOT_MISSED
                               ? nucleus_refine(nucleus, map, log2_reach, monitor, err)
                           : approach == SHOT_HIT ? NUCLEUS_FOUND
                                                  : NUCLEUS_STOPPED;
    nucleus->log2_size = round(nucleus->log2_size * SIZE_GRAIN) / SIZE_GRAIN;
    return result;
}
