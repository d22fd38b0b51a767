#include "deep/stages.h"
#include "lower/traits.h"
#include "program/elementary.h"
#include "program/ending.h"

#include <float.h>
#include <stdlib.h>

/* What the endings of all phases leave for the last stage. */
typedef struct {
    CxVariable z, measured[SHIFTS];
    Variable share;
    int escaped, converged;
} Outcome;

/* A sample this near an asymptotic value, beside its size or 1, returns to its orbit. */
#define NEAR_ASYMPTOTE 0x1p-4

typedef struct {
    /* The sum of z since the last checkpoint, for the mean of a cycle. */
    CxVariable total;
    Variable terms;
    int returns[FORMULA_MAX_PHASES][MOST_ASYMPTOTES]; /* stages */
} DirectSteps;

static Value is_finite(Builder *b, Cx z)
{
    return op_less_equal(b, taxicab(b, z),
                         op_real(b, builder_float_bits(b) == 32 ? FLT_MAX : DBL_MAX));
}

static void set_direct(Stages *stages, Quantity *registers, Quantity noise)
{
    Builder *b = stages->b;
    watch_rounding(stages, registers, noise, scale_of(b, registers[0].mantissa));
    int states = stages->model->recurrence.state_count;
    for (int i = 0; i < states * SHIFTS; i++)
        registers[i].exponent = op_int(b, 0);
    stages_commit(stages, registers, states);
}

void direct_start(Stages *stages)
{
    const Form *form = &stages->model->start.direct;
    Evaluator evaluator = evaluator_begin(&stages->sources, WIDTH_PLAIN, -1, NO_VALUE);
    Quantity *next =
        stages_evaluate(stages, &evaluator, form, stages->model->recurrence.state_count);
    set_direct(stages, next, evaluate(&evaluator, form->noise));
    stage_end(stages->b, stages->direct[0]);
    free(next);
    evaluator_end(&evaluator);
}

static void write_departure(Stages *stages)
{
    Builder *b = stages->b;
    const Model *model = stages->model;
    const Recurrence *r = &model->recurrence;
    stage_begin(b, stages->departure);
    Value index = variable_get(b, stages->index);
    Quantity registers[FORMULA_MAX_STATES * SHIFTS] = {0};
    Value noise = op_real(b, 0);
    for (int i = 0; i < r->state_count * SHIFTS; i++) {
        Cx value = cx_constant(b, 0, 0);
        if (i < r->moving_count * SHIFTS && i % SHIFTS < stages->shifts)
            value = quantity_to_plain(b, quantity_get(b, stages->sources.registers[i], true));
        if (i % SHIFTS == SHIFT_SAMPLE) {
            int field = deep_table_field(stages->sources.table, model->steps, WIDTH_WIDE,
                                         model->states[i / SHIFTS]);
            Cx reference =
                quantity_to_plain(b, sources_load(&stages->sources, index, field, false));
            value = cx_add(b, value, reference);
            noise = r->drives[i / SHIFTS] ? op_add(b, noise, taxicab(b, value)) : noise;
        }
        registers[i] = quantity_plain(value);
    }
    set_direct(stages, registers, quantity_plain(cx_real(b, noise)));
    Value phase = op_load(b, TYPE_INT, stages->sources.arrays[ARRAY_WIDE], index, WIDE_PHASE);
    Value goes_on = op_equal(b, variable_get(b, stages->verdict), op_int(b, GOES_ON));
    for (int p = 0; p < r->phase_count && stages->watched; p++)
        stage_leave_if(b, op_and(b, goes_on, op_equal(b, phase, op_int(b, p))), stages->direct[p]);
    stages_dispatch(stages, phase, stages->ending);
}

static void return_if_crowded(Stages *stages, const DirectSteps *steps, Evaluator *evaluator, Cx z)
{
    Builder *b = stages->b;
    const StepModel *step = &stages->model->steps[evaluator->phase];
    for (int i = 0; i < step->asymptote_count; i++) {
        Cx value = evaluate(evaluator, step->asymptotes[i]).mantissa;
        Value near = op_less(b, taxicab(b, cx_sub(b, z, value)),
                             op_scale(b, scale_of(b, value), NEAR_ASYMPTOTE));
        Value barred = op_or(b, evaluate_truth(evaluator, step->direct.ends),
                             op_or(b, evaluate_truth(evaluator, step->returns[i].strays),
                                   evaluate_truth(evaluator, step->returns[i].branches)));
        stage_leave_if(b, op_and(b, near, op_not(b, barred)), steps->returns[evaluator->phase][i]);
    }
}

static void count_direct_step(Stages *stages, Evaluator *evaluator)
{
    Builder *b = stages->b;
    const Form *form = &stages->model->steps[evaluator->phase].direct;
    stats_add(b, stages->job, evaluate(evaluator, form->next[0]).mantissa);
    stages_keep_sizes(stages, evaluator, form);
    variable_set(b, stages->budget, op_sub(b, variable_get(b, stages->budget), op_int(b, 1)));
}

static void write_return(Stages *stages, int phase, int asymptote)
{
    Builder *b = stages->b;
    const StepModel *step = &stages->model->steps[phase];
    Evaluator plain = evaluator_begin(&stages->sources, WIDTH_PLAIN, phase, NO_VALUE);
    count_direct_step(stages, &plain);
    Evaluator wide = evaluator_begin(&stages->sources, WIDTH_WIDE, phase, NO_VALUE);
    const Form *form = &step->returns[asymptote];
    Quantity *next = stages_evaluate(stages, &wide, form, 1);
    Value scale = scale_of(b, evaluate(&plain, step->asymptotes[asymptote]).mantissa);
    stage_leave_if(b, watch_rounding(stages, next, evaluate(&wide, form->noise), scale),
                   stages->lost);
    stages_commit(stages, next, 1);
    uint32_t target = stages->sources.table->asymptote_targets[phase][asymptote];
    variable_set(b, stages->index, op_uniform_int(b, (int32_t)target));
    stage_end(b, stages->wide[(phase + 1) % stages->model->recurrence.phase_count]);
    free(next);
    evaluator_end(&wide);
    evaluator_end(&plain);
}

static void take_direct_step(Stages *stages, const DirectSteps *steps, int phase)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    const Form *form = &stages->model->steps[phase].direct;
    Evaluator evaluator = evaluator_begin(&stages->sources, WIDTH_PLAIN, phase, NO_VALUE);
    Quantity *next = stages_evaluate(stages, &evaluator, form, r->state_count);
    Cx z = next[0].mantissa;
    return_if_crowded(stages, steps, &evaluator, z);
    Value lost = watch_rounding(stages, next, evaluate(&evaluator, form->noise), scale_of(b, z));
    Value overflows = op_not(b, is_finite(b, z));
    if (stages->job->float_bits == 32 && formula_survives_overflow(r->formula))
        lost = op_or(b, lost, overflows);
    stage_leave_if(b, lost, stages->lost);
    variable_set(b, stages->verdict, stages_verdict(stages, &evaluator, form));
    stage_leave_if(b, op_or(b, evaluate_truth(&evaluator, form->ends), overflows),
                   stages->ending[phase]);
    count_direct_step(stages, &evaluator);
    stages_commit(stages, next, r->state_count);
    cx_set(b, steps->total, cx_add(b, cx_get(b, steps->total), z));
    variable_set(b, steps->terms, op_offset(b, variable_get(b, steps->terms), 1));
    free(next);
    evaluator_end(&evaluator);
}

static void write_direct_steps(Stages *stages)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    Checkpoint checkpoint = checkpoint_new(stages);
    DirectSteps steps = {.total = cx_variable(b)};
    steps.terms = variable_new(b, TYPE_REAL);
    int round = stage_new(b);
    int in_cycle = stage_new(b);
    for (int p = 0; p < r->phase_count; p++) {
        for (int i = 0; i < stages->model->steps[p].asymptote_count; i++) {
            stage_begin(b, steps.returns[p][i] = stage_new(b));
            write_return(stages, p, i);
        }
    }
    for (int p = 1; p < r->phase_count; p++) {
        stage_begin(b, stages->direct[p]);
        take_direct_step(stages, &steps, p);
        stage_end(b, stages->direct[(p + 1) % r->phase_count]);
    }

    stage_begin(b, stages->direct[0]);
    Value due = stages_review(stages, &checkpoint);
    for (int s = 0; s < r->state_count; s++) {
        CxVariable kept = checkpoint.states[s].mantissa;
        Cx now = cx_get(b, stages->sources.registers[register_of(s, SHIFT_SAMPLE)].mantissa);
        cx_set(b, kept, cx_select(b, due, now, cx_get(b, kept)));
    }
    cx_set(b, steps.total, cx_select(b, due, cx_constant(b, 0, 0), cx_get(b, steps.total)));
    variable_set(b, steps.terms, op_select(b, due, op_real(b, 0), variable_get(b, steps.terms)));
    stages_grant(stages, &checkpoint);
    stage_end(b, round);

    stage_begin(b, round);
    for (int p = 0; p < r->phase_count; p++)
        take_direct_step(stages, &steps, p);
    Value apart = op_real(b, 0);
    for (int s = 0; s < r->state_count; s++) {
        Cx now = cx_get(b, stages->sources.registers[register_of(s, SHIFT_SAMPLE)].mantissa);
        apart =
            op_add(b, apart, taxicab(b, cx_sub(b, now, cx_get(b, checkpoint.states[s].mantissa))));
    }
    stage_leave_if(b, op_equal(b, apart, op_real(b, 0)), in_cycle);
    Value budget = variable_get(b, stages->budget);
    if (stages->relays != NO_TABLE) {
        Value taken = op_sub(b, variable_get(b, stages->granted), budget);
        Value spread_out = op_less(b, op_real(b, FLT_MAX), variable_get(b, stages->allowance));
        stage_leave_if(b, op_and(b, spread_out, op_less(b, op_int(b, LEAST_RELAYED_STEPS), taken)),
                       stages->relay);
    }
    stage_leave_if(b, op_less_equal(b, budget, op_int(b, 0)), stages->direct[0]);
    stage_end(b, round);

    stage_begin(b, in_cycle);
    end_in_cycle(b, cx_div(b, cx_get(b, steps.total), cx_real(b, variable_get(b, steps.terms))));
    free(checkpoint.states);
}

static Value share_to(Builder *b, const Recurrence *r, int bound, Value before, Value now)
{
    if (r->bounds[bound].kind == BOUND_MARGIN)
        return share_of(b, before, op_sub(b, before, now));
    return crossing(b, recurrence_threshold(r, bound), before, now);
}

/* Whether nothing that a step tests has overflowed. */
static Value is_trusted(Stages *stages, Evaluator *evaluator, const Form *form)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    bool has_radius = !formula_has_own_test(r->formula) || r->formula->own_radius > 0;
    Value trusted = is_finite(b, evaluate(evaluator, form->next[SHIFT_SAMPLE]).mantissa);
    for (int i = 0; i < r->bound_count && !has_radius; i++)
        trusted = op_and(b, trusted, is_finite(b, evaluate(evaluator, form->sizes[i]).mantissa));
    return trusted;
}

/* Takes the last step again, to measure it. That it is the last has been settled exactly. */
static void write_ending(Stages *stages, const Outcome *outcome, int phase)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    const Form *form = &stages->model->steps[phase].direct;
    stage_begin(b, stages->ending[phase]);
    stages_settle(stages);
    steps_add(b, stages->job, op_int(b, 1));
    stage_leave_if(b, op_not(b, steps_remain(b, stages->job, 0)), stages->undecided);

    Evaluator evaluator = evaluator_begin(&stages->sources, WIDTH_PLAIN, phase, NO_VALUE);
    int shifts = stages->job->detail.wanted ? SHIFTS : 1;
    Cx measured[SHIFTS];
    for (int shift = 0; shift < shifts; shift++)
        measured[shift] = evaluate(&evaluator, form->next[shift]).mantissa;
    if (stages->job->float_bits == 32 && formula_survives_overflow(r->formula))
        stage_leave_if(b, op_not(b, is_trusted(stages, &evaluator, form)), stages->lost);
    cx_set(b, outcome->z, measured[SHIFT_SAMPLE]);
    Value share = op_real(b, 1);
    Value converged = op_bool(b, false);
    for (int i = 0; i < r->bound_count; i++) {
        bool sole = r->bound_count == 1 && !formula_has_own_test(r->formula);
        Value chosen =
            sole ? op_bool(b, true) : op_equal(b, variable_get(b, stages->verdict), op_int(b, i));
        Value now = evaluate(&evaluator, form->sizes[i]).mantissa.re;
        Value before = variable_get(b, stages->sizes[i]);
        share = op_select(b, chosen, share_to(b, r, i, before, now), share);
        for (int shift = 0; shift < shifts; shift++)
            measured[shift] =
                cx_select(b, chosen, evaluate(&evaluator, form->measured[i][shift]).mantissa,
                          measured[shift]);
        converged = r->bounds[i].kind == BOUND_BELOW ? op_or(b, converged, chosen) : converged;
    }
    variable_set(b, outcome->share, share);
    for (int shift = 0; shift < shifts; shift++)
        cx_set(b, outcome->measured[shift], measured[shift]);
    stage_leave_if(b, converged, outcome->converged);
    stage_end(b, outcome->escaped);
    evaluator_end(&evaluator);
}

void write_direct_stages(Stages *stages)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    write_departure(stages);
    if (stages->watched)
        write_direct_steps(stages);

    Outcome outcome = {.z = cx_variable(b)};
    for (Shift shift = SHIFT_SAMPLE; shift < SHIFTS; shift++)
        outcome.measured[shift] = cx_variable(b);
    outcome.share = variable_new(b, TYPE_REAL);
    outcome.escaped = stage_new(b);
    outcome.converged = stage_new(b);
    for (int p = 0; p < r->phase_count; p++)
        write_ending(stages, &outcome, p);
    for (int converged = 0; converged < 2; converged++) {
        stage_begin(b, converged ? outcome.converged : outcome.escaped);
        Cx parts[SHIFTS];
        for (Shift shift = SHIFT_SAMPLE; shift < SHIFTS; shift++)
            parts[shift] = cx_get(b, outcome.measured[shift]);
        Cx z = cx_get(b, outcome.z);
        end_passed(b, stages->job,
                   (Passage){z,
                             variable_get(b, outcome.share),
                             {parts[0], parts[1], parts[2]},
                             converged,
                             !stages->job->julia && r->formula->c != NO_NODE});
    }
}
