#include "deep/tangent.h"

#define ROUND MPFR_RNDN

void tangent_init(Tangent *tangent, const Model *model, mpfr_prec_t precision)
{
    *tangent =
        (Tangent){.model = model, .values = long_values_create(&model->recurrence, precision)};
    mpfr_set_si(long_value(tangent->values, model->shifts[SHIFT_RIGHT])->re, 1, ROUND);
    mpfr_set_si(long_value(tangent->values, model->shifts[SHIFT_UP])->im, 1, ROUND);
}

void tangent_clear(Tangent *tangent)
{
    long_values_destroy(tangent->values);
}

void tangent_set_pixel(Tangent *tangent, const MpComplex *pixel)
{
    long_set(long_value(tangent->values, tangent->model->pixel), pixel);
    long_values_run(tangent->values, &tangent->model->start.tangent_parts, 0);
    tangent->settled = 0;
}

static void move_on(Tangent *tangent, const StepModel *step)
{
    const Model *model = tangent->model;
    long_values_move(tangent->values, model->registers, step->tangents,
                     model->recurrence.state_count * SHIFTS);
}

void tangent_start(Tangent *tangent, const MpComplex *pixel)
{
    tangent_set_pixel(tangent, pixel);
    move_on(tangent, &tangent->model->start);
    tangent->count = 0;
}

static const StepModel *next_step(const Tangent *tangent)
{
    return &tangent->model
                ->steps[tangent->count % (uint64_t)tangent->model->recurrence.phase_count];
}

bool tangent_step(Tangent *tangent)
{
    const StepModel *step = next_step(tangent);
    bool fresh = tangent->settled < tangent->model->recurrence.phase_count;
    long_values_run(tangent->values, &step->tangent_parts, fresh ? 0 : USES_REGISTER);
    tangent->settled += fresh;
    tangent->count++;
    bool ends = long_is_true(tangent->values, step->direct.ends);
    move_on(tangent, step);
    return !ends && long_is_finite(tangent_z(tangent, SHIFT_SAMPLE));
}

MpComplex *tangent_z(Tangent *tangent, Shift shift)
{
    return long_value(tangent->values, tangent->model->registers[shift]);
}

MpComplex *tangent_first_z(Tangent *tangent, Shift shift)
{
    return long_value(tangent->values, tangent->model->start.tangents[shift]);
}

static Jacobian jacobian_of(const MpComplex *right, const MpComplex *up)
{
    mpfr_exp_t exponent = mp_complex_exponent(right);
    exponent = mp_complex_exponent(up) > exponent ? mp_complex_exponent(up) : exponent;
    Jacobian jacobian = {{mp_mantissa(right->re, exponent), mp_mantissa(up->re, exponent),
                          mp_mantissa(right->im, exponent), mp_mantissa(up->im, exponent)},
                         exponent,
                         0};
    MPFR_DECL_INIT(determinant, 53);
    mpfr_fmms(determinant, right->re, up->im, up->re, right->im, ROUND);
    jacobian.determinant = mpfr_zero_p(determinant) ? 0 : mp_mantissa(determinant, 2 * exponent);
    return jacobian;
}

Jacobian tangent_jacobian(Tangent *tangent)
{
    return jacobian_of(tangent_z(tangent, SHIFT_RIGHT), tangent_z(tangent, SHIFT_UP));
}

LocalShape tangent_shape(Tangent *tangent)
{
    const StepModel *step = next_step(tangent);
    LongValues *values = tangent->values;
    long_set(long_value(values, tangent->model->states[0]), tangent_z(tangent, SHIFT_SAMPLE));
    bool fresh = tangent->settled < tangent->model->recurrence.phase_count;
    long_values_run(values, &step->critical_parts, fresh ? 0 : USES_STATE);
    Jacobian jacobian =
        jacobian_of(long_value(values, step->jacobian[0]), long_value(values, step->jacobian[1]));
    LocalShape shape = {jacobian_log2_scale(&jacobian), 0};
    const MpComplex *to_critical = long_value(values, step->to_critical);
    if (jacobian.determinant == 0)
        return (LocalShape){-INFINITY, -INFINITY};
    /* It changes within a distance of z's own size too, even where the second derivative is 0. */
    shape.range = fmax(mp_complex_log2_abs(tangent_z(tangent, SHIFT_SAMPLE)), 0);
    if (long_is_finite(to_critical))
        shape.range = fmin(shape.range, mp_complex_log2_abs(to_critical));
    return shape;
}
