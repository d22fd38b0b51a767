#include "deep/deep_program.h"

#include "base/memory.h"
#include "deep/stages.h"
#include "program/ending.h"

#include <float.h>
#include <stdlib.h>

/* Rebasing keeps samples exact unless they creep by more than this. */
#define UNWATCHED_CREEP_BITS 8

/* The stages that only wide steps lead to. */
typedef struct {
    int last_point, inside, starved;
} Exits;

static Value is_int(Builder *b, Value value, int number)
{
    return op_equal(b, value, op_int(b, number));
}

static void read_registers(Stages *stages, Quantity *registers)
{
    for (int i = 0; i < stages->model->recurrence.moving_count * SHIFTS; i++)
        if (i % SHIFTS < stages->shifts)
            registers[i] = quantity_normalised(
                stages->b, quantity_get(stages->b, stages->sources.registers[i], true));
}

/* Returns the record from which the step is taken. */
static Value rebase(Stages *stages, int phase, Quantity *offset)
{
    Builder *b = stages->b;
    Value index = variable_get(b, stages->index);
    if (!has_critical_points(stages->model))
        return index;
    Quantity gap = sources_load(&stages->sources, index, WIDE_GAP, false);
    Quantity beside = quantity_add(b, gap, *offset);
    Cx level = cx_scale(b, gap.mantissa, op_pow2(b, op_sub(b, gap.exponent, beside.exponent)));
    Value near =
        op_scale(b, cx_norm(b, level), rebase_share(&stages->model->recurrence.steps[phase]));
    Value rebased = op_or(b, op_less(b, cx_norm(b, beside.mantissa), near),
                          is_int(b, load_int(stages, ARRAY_WIDE, index, WIDE_END), END_REBASE));
    *offset = quantity_select(b, rebased, quantity_normalised(b, beside), *offset);
    return op_select(b, rebased, load_int(stages, ARRAY_WIDE, index, WIDE_TARGET), index);
}

static void look_for_cycle(Stages *stages, const Quantity *registers, Value index, Value due,
                           int inside)
{
    Builder *b = stages->b;
    Value checkpoint_index = variable_get(b, stages->checkpoint_index);
    Value same = op_equal(b, index, checkpoint_index);
    variable_set(b, stages->checkpoint_index, op_select(b, due, index, checkpoint_index));
    for (int s = 0; s < stages->model->recurrence.moving_count; s++) {
        Quantity now = registers[register_of(s, SHIFT_SAMPLE)];
        Quantity then = quantity_get(b, stages->checkpoint.states[s], true);
        Value apart = taxicab(b, cx_sub(b, now.mantissa, then.mantissa));
        same = op_and(b, op_and(b, same, op_equal(b, now.exponent, then.exponent)),
                      op_equal(b, apart, op_real(b, 0)));
        quantity_set(b, stages->checkpoint.states[s], quantity_select(b, due, now, then));
    }
    stage_leave_if(b, same, inside);
}

/* After a wide step and its BLA. */
static void choose_next_stage(Stages *stages, Quantity *next, Value index, Value skipped)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    Value phase = load_int(stages, ARRAY_WIDE, index, WIDE_PHASE);
    Value exponent = op_add(b, next[0].exponent, op_exponent(b, taxicab(b, next[0].mantissa)));
    Value stays =
        op_or(b, op_less_equal(b, op_int(b, SKIP_WORTHWHILE_LENGTH), skipped),
              op_less_equal(b, exponent, op_int(b, plain_least_exponent(stages->job->float_bits))));
    for (int p = r->phase_count - 1; p > 0; p--)
        stage_leave_if(b, is_int(b, phase, p), stages->wide[p]);
    stage_leave_if(b, stays, stages->wide[0]);
    for (int i = 0; i < r->moving_count * SHIFTS; i++)
        if (i % SHIFTS < stages->shifts)
            next[i] = (Quantity){quantity_to_plain(b, next[i]), op_int(b, 0), 0};
    stages_commit(stages, next, r->moving_count);
    Quantity checkpoint = quantity_get(b, stages->checkpoint.states[0], true);
    variable_set(b, stages->echo, quantity_to_plain(b, checkpoint).re);
    stages_grant(stages, &stages->checkpoint);
    stage_end(b, stages->stretch);
}

static void leave_if_astray(Stages *stages, Evaluator *evaluator, const Form *form, Quantity offset)
{
    Builder *b = stages->b;
    Quantity reference = sources_load(&stages->sources, evaluator->record, WIDE_Z, false);
    Value scale = scale_of(b, quantity_to_plain(b, reference));
    Value near =
        op_less(b, taxicab(b, quantity_to_plain(b, offset)), op_scale(b, scale, FAR_SHARE));
    stage_leave_if(b, op_or(b, op_not(b, near), evaluate_truth(evaluator, form->strays)),
                   stages->departure);
    /* Direct steps have to be able to tell which branch it takes. */
    Value branches = evaluate_truth(evaluator, form->branches);
    stage_leave_if(b, op_and(b, branches, is_finer_than_plain(stages, scale)), stages->lost);
    stage_leave_if(b, branches, stages->departure);
}

static void write_wide_step(Stages *stages, const Exits *exits, int phase)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    const Form *form = &stages->model->steps[phase].perturbed;
    stage_begin(b, stages->wide[phase]);
    Value due = stages_review(stages, &stages->checkpoint);
    Quantity registers[FORMULA_MAX_STATES * SHIFTS] = {0};
    read_registers(stages, registers);
    Value index = rebase(stages, phase, &registers[0]);
    variable_set(b, stages->index, index);
    stages_commit(stages, registers, r->moving_count);
    variable_set(b, stages->verdict, op_int(b, GOES_ON));
    stage_leave_if(b,
                   op_not(b, is_int(b, load_int(stages, ARRAY_WIDE, index, WIDE_END), NOT_AN_END)),
                   exits->last_point);
    look_for_cycle(stages, registers, index, due, exits->inside);

    Evaluator evaluator = evaluator_begin(&stages->sources, WIDTH_WIDE, phase, index);
    if (stages->watched)
        leave_if_astray(stages, &evaluator, form, registers[0]);
    Quantity *next = stages_evaluate(stages, &evaluator, form, r->moving_count);
    Quantity reference = sources_load(&stages->sources, index,
                                      stages->sources.table->strides[ARRAY_WIDE] + WIDE_Z, false);
    Cx z = quantity_to_plain(b, quantity_add(b, reference, next[0]));
    stage_leave_if(b,
                   watch_rounding(stages, next, evaluate(&evaluator, form->noise), scale_of(b, z)),
                   stages->lost);
    variable_set(b, stages->verdict, stages_verdict(stages, &evaluator, form));
    for (int i = 0; i < r->moving_count * SHIFTS; i++)
        if (i % SHIFTS < stages->shifts)
            next[i] = quantity_normalised(b, next[i]);
    Value overflows = op_less_equal(b, op_int(b, DBL_MAX_EXP), next[0].exponent);
    stage_leave_if(b, op_or(b, evaluate_truth(&evaluator, form->ends), overflows),
                   stages->departure);
    stats_add(b, stages->job, z);

    index = op_add(b, index, op_int(b, 1));
    stages_keep_sizes(stages, &evaluator, form);
    Value skipped = take_longest_skip(stages, index, next);
    index = op_add(b, index, skipped);
    stages_commit(stages, next, r->moving_count);
    variable_set(b, stages->index, index);
    steps_add(b, stages->job, op_add(b, skipped, op_int(b, 1)));
    choose_next_stage(stages, next, index, skipped);
    free(next);
    evaluator_end(&evaluator);
}

static void write_last_point(Stages *stages, const Exits *exits)
{
    Builder *b = stages->b;
    int on_cycle = stage_new(b);
    stage_begin(b, exits->last_point);
    Value index = variable_get(b, stages->index);
    Value end = load_int(stages, ARRAY_WIDE, index, WIDE_END);
    stage_leave_if(b, is_int(b, end, END_OPEN), exits->starved);
    if (stages->watched)
        stage_leave_if(b, op_not(b, is_int(b, end, END_CYCLE)), stages->departure);
    Quantity registers[FORMULA_MAX_STATES * SHIFTS];
    read_registers(stages, registers);
    Value skip = load_int(stages, ARRAY_WIDE, index, WIDE_FIRST_SKIP);
    stage_leave_if(b, is_within_radii(stages, registers, skip), on_cycle);
    variable_set(b, stages->index,
                 op_add(b, index, load_int(stages, ARRAY_SKIPS, skip, SKIP_LENGTH)));
    stages_dispatch(stages, load_int(stages, ARRAY_WIDE, index, WIDE_PHASE), stages->wide);

    stage_begin(b, on_cycle);
    skip = load_int(stages, ARRAY_WIDE, variable_get(b, stages->index), WIDE_FIRST_SKIP);
    end_in_cycle(b, cx_load(b, stages->sources.arrays[ARRAY_SKIPS], skip, SKIP_CYCLE_MEAN));
}

static void set_first_sizes(Stages *stages, Cx z)
{
    Builder *b = stages->b;
    const Recurrence *r = &stages->model->recurrence;
    for (int i = 0; i < r->bound_count; i++) {
        const Bound *bound = &r->bounds[i];
        Value modulus = bound->squared ? cx_norm(b, z) : op_sqrt(b, cx_norm(b, z));
        variable_set(b, stages->sizes[i],
                     bound->first == FIRST_IS_MODULUS
                         ? modulus
                         : op_real(b, bound->first == FIRST_IS_ZERO ? 0 : FLT_MAX));
    }
}

static void write_start(Stages *stages, int stage, double leniency)
{
    Builder *b = stages->b;
    const StepModel *start = &stages->model->start;
    int astray = stage_new(b);
    stage_begin(b, stage);
    sources_set_hoisted(&stages->sources);
    stats_begin(b);
    watch_begin(stages, leniency);
    variable_set(b, stages->checkpoint_index, op_int(b, -1));
    Evaluator direct = evaluator_begin(&stages->sources, WIDTH_PLAIN, -1, NO_VALUE);
    Cx z = evaluate(&direct, start->direct.next[0]).mantissa;
    set_first_sizes(stages, z);
    evaluator_end(&direct);

    Evaluator evaluator = evaluator_begin(&stages->sources, WIDTH_WIDE, -1, NO_VALUE);
    int moving = stages->model->recurrence.moving_count;
    Quantity *next = stages_evaluate(stages, &evaluator, &start->perturbed, moving);
    stages_commit(stages, next, moving);
    if (stages->watched) {
        Value branches = evaluate_truth(&evaluator, start->perturbed.branches);
        stage_leave_if(b, evaluate_truth(&evaluator, start->perturbed.strays), astray);
        stage_leave_if(b, op_and(b, branches, is_finer_than_plain(stages, scale_of(b, z))),
                       stages->lost);
        stage_leave_if(b, branches, astray);
    }
    stage_end(b, stages->wide[0]);
    free(next);
    evaluator_end(&evaluator);
    stage_begin(b, astray);
    if (stages->watched)
        direct_start(stages);
    else
        stage_end(b, stages->lost);
}

static void stages_init(Stages *stages, const DeepTable *table, const Job *job)
{
    const Recurrence *r = &table->model->recurrence;
    Builder *b = builder_create(job->float_bits, job->detail.wanted);
    *stages = (Stages){.b = b,
                       .model = table->model,
                       .job = job,
                       .watched = !table->unicritical || table->creep > UNWATCHED_CREEP_BITS};
    stages->shifts =
        job->detail.wanted && !r->conformal ? SHIFTS : 1 + (job->detail.wanted || stages->watched);
    sources_init(&stages->sources, b, table, job);
    Variable *integers[] = {&stages->index, &stages->verdict, &stages->budget, &stages->granted,
                            &stages->checkpoint_index};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        *integers[i] = variable_new(b, TYPE_INT);
    for (int i = 0; i < r->bound_count; i++)
        stages->sizes[i] = variable_new(b, TYPE_REAL);
    stages->echo = variable_new(b, TYPE_REAL);
    stages->loss = variable_new(b, TYPE_REAL);
    stages->allowance = variable_new(b, TYPE_REAL);
    stages->checkpoint = checkpoint_new(stages);
}

/* In the order in which a sample comes to them. */
static void number_stages(Stages *stages)
{
    Builder *b = stages->b;
    int phases = stages->model->recurrence.phase_count;
    for (int p = 0; p < phases; p++)
        stages->wide[p] = stage_new(b);
    stages->stretch = stage_new(b);
    stages->plain = stage_new(b);
    stages->departure = stage_new(b);
    for (int p = 0; p < phases; p++)
        stages->direct[p] = stage_new(b);
    for (int p = 0; p < phases; p++)
        stages->ending[p] = stage_new(b);
    stages->lost = stage_new(b);
    stages->undecided = stage_new(b);
}

Program *deep_program(const DeepTable *table, const Job *job, bool final, double leniency)
{
    Stages stages;
    stages_init(&stages, table, job);
    Builder *b = stages.b;
    int start = stage_new(b);
    stage_end(b, start);
    number_stages(&stages);
    Exits exits = {.last_point = stage_new(b)};
    exits.inside = stage_new(b);
    exits.starved = stage_new(b);

    for (int p = 0; p < table->model->recurrence.phase_count; p++)
        write_wide_step(&stages, &exits, p);
    write_plain_stages(&stages);
    write_last_point(&stages, &exits);
    write_direct_stages(&stages);
    write_start(&stages, start, leniency);

    stage_begin(b, exits.inside);
    end_in_cycle(b, cx_uniform(b, table->cycle_mean[0], table->cycle_mean[1]));
    stage_begin(b, exits.starved);
    stage_leave_if(b, is_int(b, op_uniform_int(b, final), true), stages.undecided);
    end_as(b, FATE_STARVED);
    stage_begin(b, stages.lost);
    end_as(b, FATE_LOST);
    stage_begin(b, stages.undecided);
    end_as(b, FATE_UNDECIDED);

    free(stages.checkpoint.states);
    sources_release(&stages.sources);
    return builder_finish(b);
}
