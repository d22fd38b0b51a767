#include "orbit/nucleus.h"

#include "orbit/bulb.h"

#include <math.h>

/* Far more than doubling the bits takes at any depth: it only ends a search that crawls. */
#define MAX_PASSES 64
/* From a good guess every pass gains bits, but for one or two that lack the precision. */
#define MAX_STALLS 3
#define LEAST_GAIN_BITS 2
/* A pass is planned as if the last had gained at least so much, so that precision keeps rising. */
#define LEAST_PLANNED_GAIN_BITS 8
/* Beyond what a pass can gain, for the rounding of a whole period. */
#define GUARD_BITS 64
/* Of the progress shown. The passes to come cannot be counted before it. */
#define FIRST_PASS_SHARE 0.1
/* The deepest zoom, at log2(10) bits a digit. */
#define MAX_BITS (SCENE_MAX_ZOOM_EXPONENT * 3.33)

typedef struct {
    Nucleus *nucleus;
    Map map;
    const Monitor *monitor;
    double progress, progress_per_pass;
    double jacobian_bits;
    double step_bits;    /* the last step was 2^-step_bits long */
    BulbTest *bulb_test; /* during the first pass, which is the cheapest */
} Newton;

static void set_precision(MpComplex *z, double bits)
{
    if (bits <= (double)mpfr_get_prec(z->re))
        return;
    mpfr_prec_round(z->re, (mpfr_prec_t)bits, MPFR_RNDN);
    mpfr_prec_round(z->im, (mpfr_prec_t)bits, MPFR_RNDN);
}

static void watch_for_bulb(BulbTest *test, TangentOrbit *orbit)
{
    Jacobian jacobian = tangent_orbit_jacobian(orbit);
    Matrix m = jacobian.matrix;
    bulb_test_add(test, orbit->map.power, orbit->count, orbit->z,
                  (FloatexpMatrix){m.xx, m.xy, m.yx, m.yy, (int)jacobian.exponent},
                  orbit->log2_gain);
}

static NucleusResult follow_period(Newton *newton, TangentOrbit *orbit, Error *err)
{
    uint64_t period = newton->nucleus->period;
    while (orbit->count < period) {
        if (newton->bulb_test)
            watch_for_bulb(newton->bulb_test, orbit);
        tangent_orbit_step(orbit);
        if (has_escaped(orbit->z, TANGENT_ORBIT_ESCAPE_RADIUS))
            return NUCLEUS_LOST;
        double done = (double)orbit->count / (double)period;
        if (!tangent_orbit_report(orbit, newton->monitor, NUCLEUS_STAGE,
                                  newton->progress + done * newton->progress_per_pass, err))
            return NUCLEUS_STOPPED;
    }
    return orbit->log2_gain < LOG2_CLOSED_GAIN ? NUCLEUS_LOST : NUCLEUS_FOUND;
}

/* Over one period, and near 0, the formula is z <- gain * z^power + J * (c - nucleus). Scaling
 * z by gain^(1 / (power - 1)) makes that the plain formula again, and so gives the size estimate.
 */
static void take_step(Newton *newton, TangentOrbit *orbit)
{
    Nucleus *nucleus = newton->nucleus;
    nucleus->jacobian = tangent_orbit_jacobian(orbit);
    nucleus->log2_size =
        -jacobian_log2_scale(&nucleus->jacobian) - orbit->log2_gain / (newton->map.power - 1);
    MpComplex correction;
    mp_complex_init(&correction, (mpfr_prec_t)newton->jacobian_bits);
    tangent_orbit_newton_step(orbit, &correction);
    mpfr_sub(nucleus->c.re, nucleus->c.re, correction.re, MPFR_RNDN);
    mpfr_sub(nucleus->c.im, nucleus->c.im, correction.im, MPFR_RNDN);
    newton->step_bits = -mp_complex_log2_abs(&correction);
    mp_complex_clear(&correction);
}

static NucleusResult run_pass(Newton *newton, Error *err)
{
    TangentOrbit orbit;
    tangent_orbit_init(&orbit, newton->map, &newton->nucleus->c,
                       (mpfr_prec_t)newton->jacobian_bits);
    NucleusResult result = follow_period(newton, &orbit, err);
    if (result == NUCLEUS_FOUND)
        take_step(newton, &orbit);
    tangent_orbit_clear(&orbit);
    return result;
}

/* The bits gained double with each pass, so the next step is 2 gains shorter than the last, and
 * leaves an error 4 gains shorter still. No more precision than that is of any use yet. */
static void plan_pass(Newton *newton, double gain, double goal_bits)
{
    double missing = fmax(goal_bits - newton->step_bits, 0);
    set_precision(&newton->nucleus->c, fmin(newton->step_bits + 6 * gain, goal_bits) + GUARD_BITS);
    newton->jacobian_bits = fmin(4 * gain, missing) + NUCLEUS_SPARE_BITS;
    newton->progress += newton->progress_per_pass;
    newton->progress_per_pass = (1 - newton->progress) / (1 + log2(1 + missing / gain));
}

/* A step far shorter than the component leaves an error as much shorter again, if the pass had the
 * digits. That needs no further pass to confirm it. */
static bool has_arrived(const Newton *newton, double goal_bits)
{
    double below_size = newton->step_bits + newton->nucleus->log2_size;
    double left = newton->step_bits + fmin(below_size, newton->jacobian_bits) - GUARD_BITS / 2.0;
    return newton->step_bits >= goal_bits ||
           (left >= goal_bits &&
            (double)mpfr_get_prec(newton->nucleus->c.re) >= goal_bits + GUARD_BITS / 2.0);
}

NucleusResult nucleus_refine(Nucleus *nucleus, Map map, double log2_reach, const Monitor *monitor,
                             Error *err)
{
    BulbTest bulb_test = bulb_test_begin(nucleus->period);
    Newton newton = {.nucleus = nucleus,
                     .map = map,
                     .monitor = monitor,
                     .progress_per_pass = FIRST_PASS_SHARE,
                     .jacobian_bits = NUCLEUS_SPARE_BITS,
                     .step_bits = -log2_reach,
                     .bulb_test = &bulb_test};
    for (int pass = 0, stalls = 0; pass < MAX_PASSES && stalls < MAX_STALLS; pass++) {
        double bits_before = newton.step_bits;
        NucleusResult result = run_pass(&newton, err);
        if (result != NUCLEUS_FOUND)
            return result;
        if (newton.bulb_test)
            nucleus->bulb =
                bulb_test_result(&bulb_test, map.power, &nucleus->jacobian, nucleus->log2_size);
        newton.bulb_test = NULL;
        double goal_bits = NUCLEUS_SPARE_BITS - nucleus->log2_size;
        if (!(newton.step_bits > -log2_reach && goal_bits < MAX_BITS))
            return NUCLEUS_LOST;
        newton.step_bits = fmin(newton.step_bits, (double)mpfr_get_prec(nucleus->c.re));
        if (has_arrived(&newton, goal_bits))
            return NUCLEUS_FOUND;
        stalls += newton.step_bits - bits_before < LEAST_GAIN_BITS;
        plan_pass(&newton, fmax(newton.step_bits - bits_before, LEAST_PLANNED_GAIN_BITS),
                  goal_bits);
    }
    return NUCLEUS_LOST;
}
