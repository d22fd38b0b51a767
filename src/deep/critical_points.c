#include "deep/critical_points.h"

#include "deep/linear.h"

#include <stdlib.h>

#define RINGS 5
#define RING_GUESSES 9
#define GOLDEN_ANGLE 2.399963229728653
#define MOST_NEWTON_STEPS 40
#define MOST_MULTIPLICITY 64
/* In bits, beside the point's own size or 1: a step after which Newton's method has converged if it
 * gains no more, and the distance within which two points are one. */
#define SETTLED_BITS 20
#define SAME_BITS 14
#define FARTHEST_BITS 20

static void evaluate_at(const Model *model, int phase, LongValues *values, const MpComplex *point,
                        int uses)
{
    long_set(long_value(values, model->states[0]), point);
    long_values_run(values, &model->steps[phase].critical_parts, uses);
}

static void take_steps(MpComplex *point, MpComplex *step, long count)
{
    mpfr_mul_si(step->re, step->re, count, MPFR_RNDN);
    mpfr_mul_si(step->im, step->im, count, MPFR_RNDN);
    mpfr_sub(point->re, point->re, step->re, MPFR_RNDN);
    mpfr_sub(point->im, point->im, step->im, MPFR_RNDN);
}

bool critical_polish(const Model *model, int phase, LongValues *values, MpComplex *point)
{
    const StepModel *step = &model->steps[phase];
    double precision = (double)mpfr_get_prec(point->re);
    double last = INFINITY;
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        evaluate_at(model, phase, values, point, i ? USES_STATE : 0);
        if (long_is_zero(long_value(values, step->jacobian[0])))
            return long_is_zero(long_value(values, step->jacobian[1]));
        MpComplex *move = long_value(values, step->to_critical);
        double size = fmax(mp_complex_log2_abs(point), 0);
        if (!long_is_finite(move) || size > FARTHEST_BITS)
            return last < -SETTLED_BITS;
        double length = mp_complex_log2_abs(move) - size;
        if (length < 4 - precision || (last < -SETTLED_BITS && length >= last))
            return true;
        /* Towards a root of multiplicity m, each step is 1 - 1/m of the last. */
        double multiplicity = i % 2 && length < last ? 1 / (1 - exp2(length - last)) : 1;
        take_steps(point, move, multiplicity < MOST_MULTIPLICITY ? lround(multiplicity) : 1);
        last = length;
    }
    return last < -SETTLED_BITS;
}

static double plain_part(double mantissa, int exponent)
{
    return ldexp(mantissa, exponent);
}

static bool is_known(const FloatexpComplex *found, int count, FloatexpComplex z)
{
    for (int i = 0; i < count; i++) {
        double apart =
            hypot(plain_part(z.x, z.exponent) - plain_part(found[i].x, found[i].exponent),
                  plain_part(z.y, z.exponent) - plain_part(found[i].y, found[i].exponent));
        if (log2(apart) < fmax(z.exponent, 0) - SAME_BITS)
            return true;
    }
    return false;
}

static double modulus(const FloatexpComplex *z)
{
    return ldexp(hypot(z->x, z->y), z->exponent);
}

int critical_search(const Model *model, int phase, LongValues *values, FloatexpComplex *found)
{
    int degree = model->recurrence.steps[phase].degree;
    int most = degree && model->recurrence.conformal ? degree - 1 : RINGS * RING_GUESSES;
    FloatexpComplex all[RINGS * RING_GUESSES + 1];
    int count = 0;
    MpComplex point;
    mp_complex_init(&point, CRITICAL_SEARCH_BITS);
    for (int i = 0; i <= RINGS * RING_GUESSES && count < most; i++) {
        double radius = i ? 0.3 * exp2((double)i / RING_GUESSES) : 0;
        long_set_floatexp(&point, (FloatexpComplex){radius * cos(i * GOLDEN_ANGLE),
                                                    radius * sin(i * GOLDEN_ANGLE), 0});
        if (!critical_polish(model, phase, values, &point) ||
            is_known(all, count, long_rounded(&point)))
            continue;
        FloatexpComplex z = long_rounded(&point);
        int place = count++;
        for (; place > 0 && modulus(&all[place - 1]) > modulus(&z) * (1 + 0x1p-20); place--)
            all[place] = all[place - 1];
        all[place] = z;
    }
    mp_complex_clear(&point);
    count = count < MOST_CRITICAL_POINTS ? count : MOST_CRITICAL_POINTS;
    for (int i = 0; i < count; i++)
        found[i] = all[i];
    return count;
}

bool critical_is_sole(const Model *model, int phase, LongValues *values, const MpComplex *point)
{
    const StepModel *step = &model->steps[phase];
    int degree = model->recurrence.steps[phase].degree;
    MpComplex beside;
    mp_complex_init(&beside, mpfr_get_prec(point->re));
    double first = 0;
    bool sole = degree > 1;
    for (int i = 0; i < 2 * RING_GUESSES && sole; i++) {
        int exponent = i - RING_GUESSES;
        long_set_floatexp(&beside, (FloatexpComplex){cos(1 + i * GOLDEN_ANGLE),
                                                     sin(1 + i * GOLDEN_ANGLE), exponent});
        mpfr_add(beside.re, beside.re, point->re, MPFR_RNDN);
        mpfr_add(beside.im, beside.im, point->im, MPFR_RNDN);
        evaluate_at(model, phase, values, &beside, 0);
        for (int part = 0; part < 2; part++) {
            double gain = mp_complex_log2_abs(long_value(values, step->jacobian[part])) -
                          exponent * (degree - 1);
            first = i + part ? first : gain;
            sole &= fabs(gain - first) < 0x1p-20;
        }
    }
    mp_complex_clear(&beside);
    return sole;
}
