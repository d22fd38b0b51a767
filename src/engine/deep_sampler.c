#include "engine/deep_sampler.h"

#include "base/clock.h"
#include "base/future.h"
#include "base/memory.h"
#include "deep/direct_bits.h"
#include "deep/long_samples.h"
#include "engine/deep_run.h"
#include "lower/traits.h"
#include "orbit/reference_set.h"
#include "scene/scene_formula.h"
#include "scene/settings.h"

#include <float.h>
#include <stdlib.h>

/* More references are chosen on a lattice of their own, so that they do not depend on the band. */
#define SURVEY_SIDE 64
#define MOST_EXTRAS 24
/* It stops after so many that each saved no sample of the survey but its own. */
#define MOST_FUTILE_EXTRAS 2
/* A picture in motion may be this many times less exact. */
#define ROUGH_LENIENCY 256
/* Long arithmetic is called slow if it is for more than this share of the samples. */
#define SLOW_SHARE (1.0 / 1024)
/* A shallow view that lacks more bits than this loses them in the formula. Its samples part too
 * soon for perturbation to save those. */
#define ILL_CONDITIONED_BITS 4
/* As in plan.c. */
#define CROWDED_SPARE_BITS 4

typedef enum { PASS_MAIN, PASS_SURVEY, PASS_EXTRA, PASS_LONG } Pass;

typedef struct {
    DeepCache *cache;
    Offset anchor;
} Extra;

struct DeepSampler {
    Device *device;
    Model *model;
    Job judged; /* the last whose needs were found */
    DirectNeeds needs;
    DeepCache *cache;

    TypedTask task;
    Plan plan;
    bool leaves_lost;
    Pass pass;
    int extra; /* whose turn it is; -1 for the main reference */
    Job job;   /* of the pass */
    DeepRun run;
    bool running, any_lost;

    /* The references for samples that the main one loses, and the survey that they came from. */
    Scene surveyed;
    Lattice survey_lattice;
    uint64_t survey_limit;
    Buffer survey;
    int survey_lost, futile;
    Extra extras[MOST_EXTRAS];
    int extra_count;

    LongSamples slow;
    MpComplex centre;
    Future future;
};

DeepSampler *deep_sampler_create(Device *device, Iterator *iterator)
{
    DeepSampler *sampler = memory_zeroed(1, sizeof *sampler);
    *sampler = (DeepSampler){device, .cache = deep_cache_create(device),
                             .run = {device, iterator, .scene = NULL}};
    mp_complex_init(&sampler->centre, MPFR_PREC_MIN);
    return sampler;
}

static void stop_long_pass(DeepSampler *sampler)
{
    future_abandon(&sampler->future);
    free(sampler->slow.job.field.counts);
    free(sampler->slow.job.field.details);
    sampler->slow = (LongSamples){0};
}

static void drop_extras(DeepSampler *sampler)
{
    while (sampler->extra_count)
        deep_cache_destroy(sampler->extras[--sampler->extra_count].cache);
    scene_release(&sampler->surveyed);
}

void deep_sampler_destroy(DeepSampler *sampler)
{
    stop_long_pass(sampler);
    drop_extras(sampler);
    deep_cache_destroy(sampler->cache);
    buffer_release(sampler->device, &sampler->survey);
    deep_run_release(&sampler->run);
    model_destroy(sampler->model);
    mp_complex_clear(&sampler->centre);
    free(sampler);
}

DeepCache *deep_sampler_cache(const DeepSampler *sampler)
{
    return sampler->cache;
}

void deep_sampler_forget(DeepSampler *sampler)
{
    drop_extras(sampler);
    deep_cache_destroy(sampler->cache);
    sampler->cache = deep_cache_create(sampler->device);
}

static bool creeps_beyond_floats(const Recurrence *r, double creep)
{
    return !r->pixel_in_step && creep > MOST_JULIA_CREEP_BITS;
}

/* The watch follows one derivative. Where a formula that is not conformal creeps, a move across
 * that may do far less. */
static bool is_beyond_floats(const DeepTable *table)
{
    const Recurrence *r = &table->model->recurrence;
    return creeps_beyond_floats(r, table->creep) ||
           (!r->conformal && table->creep > UNWATCHED_CREEP_BITS);
}

/* The bands and passes of a picture share them. */
static DirectNeeds needs_of(DeepSampler *sampler, const Scene *scene, Job job)
{
    plan_place(&job, (Plan){.float_bits = 64}, scene, (Offset){0});
    if (!plan_same_samples(&sampler->judged, &job))
        sampler->needs = direct_needs(sampler->model, &job);
    sampler->judged = job;
    return sampler->needs;
}

void deep_sampler_adopt(DeepSampler *sampler, const Scene *scene, const Formula *formula)
{
    stop_long_pass(sampler);
    double converge = formula_has_own_test(formula) ? 0 : scene_converge(scene);
    const Recurrence *r = sampler->model ? &sampler->model->recurrence : NULL;
    if (!r || !formula_same(r->formula, formula) || r->bailout != scene->bailout ||
        r->converge != converge) {
        model_destroy(sampler->model);
        sampler->model = model_create(formula, scene->bailout, converge);
        sampler->judged = (Job){0};
    }
}

TypedPlan deep_sampler_plan(DeepSampler *sampler, const Scene *scene, const Formula *formula,
                            const Job *job, Precision precision)
{
    deep_sampler_adopt(sampler, scene, formula);
    const Recurrence *r = &sampler->model->recurrence;
    double bits = plan_position_bits(scene, job->lattice);
    bool shallow = bits <= FLT_MANT_DIG;
    /* A test other than a radius may turn on digits that z does not need. */
    bool radial = formula_sole_radius(formula, r->bailout, r->converge) > 0;
    bool doubtful = bits <= DBL_MANT_DIG && !(r->steps[0].degree && radial);
    /* The first step crowds the samples beside a critical point together. */
    int degree = r->steps[0].degree ? r->steps[0].degree : 2;
    if (!r->pixel_in_step && r->state_count == 1)
        bits = fmax(bits,
                    CROWDED_SPARE_BITS - degree * (scene_radius(scene) + log2(job->lattice.step)));
    bool doubles = precision == PRECISION_DOUBLE ||
                   formula_needs_doubles(formula, r->converge, job->detail.wanted);
    DirectNeeds needs = {0};
    if (bits <= DBL_MANT_DIG) {
        needs = needs_of(sampler, scene, *job);
        doubtful = !(needs.certain && radial);
        doubles |= creeps_beyond_floats(r, needs.creep) ||
                   (shallow && needs.bits > FLT_MANT_DIG + ILL_CONDITIONED_BITS);
        bits = fmax(bits, needs.bits);
    }
    /* Where a body cancels even doubles, Fractint's picture is the one that is meant. */
    if (shallow && bits > DBL_MANT_DIG && formula_has_own_test(formula))
        return (TypedPlan){{.float_bits = 64}, .inexact = needs.bits > DBL_MANT_DIG};
    if (!doubles && bits <= FLT_MANT_DIG)
        return (TypedPlan){{.float_bits = 32}, .needs_audit = doubtful};
    /* A perturbed sample's watch does not see what a drifting parameter makes of its rounding. */
    bool drifts = formula_drifts(formula);
    Plan plan = plan_perturbed(scene, job->lattice, doubles || drifts);
    bool cheap = precision == PRECISION_AUTO && sampler->device->fast_doubles;
    if (bits <= DBL_MANT_DIG && (plan.float_bits == 64 || cheap || !sampler->model->perturbable))
        return (TypedPlan){.plan.float_bits = 64};
    return (TypedPlan){
        plan, .needs_audit = doubtful && plan.float_bits == 32 && sampler->model->perturbable,
        .inexact = drifts, .leaves_lost = bits <= DBL_MANT_DIG && formula_has_own_test(formula)};
}

static size_t samples_of(Field field)
{
    return (size_t)field.width * (size_t)field.rows;
}

static bool run_long_pass(void *context, const Monitor *monitor, Error *err)
{
    return long_samples_run(context, monitor, err);
}

static bool begin_long_pass(DeepSampler *sampler, SamplerStatus *status, Error *err)
{
    const TypedTask *task = &sampler->task;
    Device *device = sampler->device;
    LongSamples *slow = &sampler->slow;
    *slow = (LongSamples){sampler->model, &sampler->centre,
                          orbits_precision(sampler->model, scene_radius(task->scene)), task->job,
                          device->host_threads};
    plan_place(&slow->job, sampler->plan, task->scene, (Offset){0});
    mpfr_set_prec(sampler->centre.re, slow->precision);
    mpfr_set_prec(sampler->centre.im, slow->precision);
    view_point(task->scene, (Offset){0}, sampler->centre.re, sampler->centre.im);

    size_t count = samples_of(task->job.field);
    Field *field = &slow->job.field;
    field->counts = malloc(count * sizeof(Count));
    field->details = task->job.detail.wanted ? malloc(count * sizeof(Detail)) : NULL;
    uint8_t *wanted = calloc(count, 1);
    const Backend *backend = device->backend;
    bool room = field->counts && wanted && (field->details || !task->job.detail.wanted);
    if (!room)
        error_set(err, ERROR_FAILED, "no memory for %zu samples", count);
    bool ready =
        room &&
        backend->download(device, field->counts, task->job.field.counts, count * sizeof(Count),
                          err) &&
        (!field->details || backend->download(device, field->details, task->job.field.details,
                                              count * sizeof(Detail), err)) &&
        (!task->job.wanted || backend->download(device, wanted, task->job.wanted, count, err));
    size_t lost = 0;
    for (size_t i = 0; i < count && ready; i++) {
        if (!sampler->model->perturbable && (wanted[i] || !task->job.wanted))
            field->counts[i] = COUNT_LOST;
        lost += field->counts[i] == COUNT_LOST;
    }
    free(wanted);
    if (!ready)
        return false;
    status->slow = (double)lost > SLOW_SHARE * (double)count;
    if (status->slow)
        status->number_type = "long arithmetic";
    sampler->pass = PASS_LONG;
    future_start(&sampler->future, run_long_pass, slow);
    return true;
}

static bool await_long_pass(DeepSampler *sampler, double wait_ms, SamplerStatus *status, Error *err)
{
    double began = clock_ms();
    bool ready = future_ready(&sampler->future, wait_ms);
    status->iterate_ms += clock_ms() - began;
    status->progress = status->slow ? sampler->future.fraction : status->progress;
    if (!ready)
        return true;
    Device *device = sampler->device;
    Field from = sampler->slow.job.field;
    Field to = sampler->task.job.field;
    status->finished =
        future_finish(&sampler->future, err) &&
        device->backend->upload(device, to.counts, from.counts, samples_of(to) * sizeof(Count),
                                err) &&
        (!from.details || device->backend->upload(device, to.details, from.details,
                                                  samples_of(to) * sizeof(Detail), err));
    stop_long_pass(sampler);
    return status->finished;
}

static int survey_spacing(Lattice lattice)
{
    return ((lattice.width > lattice.height ? lattice.width : lattice.height) - 1) / SURVEY_SIDE +
           1;
}

static Lattice survey_lattice(Lattice lattice)
{
    int spacing = survey_spacing(lattice);
    int rows = (lattice.height - 1) / spacing + 1;
    return (Lattice){(lattice.width - 1) / spacing + 1, rows, 0, rows, lattice.step * spacing, 0};
}

static void set_pass(DeepSampler *sampler, Pass pass, int extra)
{
    sampler->pass = pass;
    sampler->extra = extra;
    sampler->job = sampler->task.job;
    sampler->job.float_bits = 64;
    sampler->job.only_lost = pass != PASS_SURVEY || extra >= 0;
    if (pass == PASS_SURVEY) {
        Lattice lattice = sampler->survey_lattice;
        sampler->job =
            (Job){.float_bits = 64,
                  .only_lost = sampler->job.only_lost,
                  .limit = sampler->survey_limit,
                  .lattice = lattice,
                  .field = {lattice.width, lattice.rows, sampler->survey.data, NULL, NULL}};
    }
    sampler->running = false;
}

static DeepCache *cache_of_pass(const DeepSampler *sampler)
{
    return sampler->extra < 0 ? sampler->cache : sampler->extras[sampler->extra].cache;
}

static bool await_table(DeepSampler *sampler, double wait_ms, SamplerStatus *status, Error *err)
{
    const TypedTask *task = &sampler->task;
    Job *job = &sampler->job;
    bool extra = sampler->extra >= 0;
    DeepRequest request = {
        task->scene,
        sampler->model->recurrence.formula,
        extra ? REUSE_NONE : task->reuse,
        extra ? sampler->extras[sampler->extra].anchor : task->focus,
        job->limit,
        task->bounded,
        {job->float_bits, sampler->plan.log2_epsilon, task->job.detail, scene_radius(task->scene)}};
    DeepReply reply;
    if (!deep_cache_get(cache_of_pass(sampler), &request, wait_ms, &reply, err))
        return false;
    status->reference_ms += reply.reference_ms;
    status->table_ms += reply.table_ms;
    status->waiting = !reply.table;
    if (!reply.table) {
        status->progress = reply.progress;
        return true;
    }
    if (job->float_bits == 32 && is_beyond_floats(reply.table)) {
        job->float_bits = sampler->plan.float_bits = status->float_bits = 64;
        status->number_type = plan_name(sampler->plan);
        return await_table(sampler, 0, status, err);
    }
    status->rough |= reply.rough;
    double leniency = reply.rough ? ROUGH_LENIENCY : 1;
    if (sampler->pass == PASS_SURVEY)
        leniency /= survey_spacing(task->job.lattice);
    if (task->fine_step > 0)
        leniency *= task->fine_step / task->job.lattice.step;
    plan_place(job, (Plan){.perturbed = true, .float_bits = job->float_bits}, task->scene,
               (Offset){reply.anchor.x - task->move.x, reply.anchor.y - task->move.y});
    sampler->running = true;
    sampler->any_lost = false;
    return deep_run_begin(&sampler->run, task->scene, job,
                          (DeepSpec){reply.table, reply.final, .leniency = leniency}, reply.version,
                          err);
}

static bool begin_extra_pass(DeepSampler *sampler, int extra, SamplerStatus *status, Error *err)
{
    if (extra == sampler->extra_count)
        return begin_long_pass(sampler, status, err);
    set_pass(sampler, PASS_EXTRA, extra);
    return true;
}

static bool begin_survey(DeepSampler *sampler, SamplerStatus *status, Error *err)
{
    const TypedTask *task = &sampler->task;
    Lattice lattice = survey_lattice(task->job.lattice);
    Lattice last = sampler->survey_lattice;
    if (sampler->surveyed.re && scene_same_view(&sampler->surveyed, task->scene) &&
        last.width == lattice.width && last.height == lattice.height && last.step == lattice.step &&
        sampler->survey_limit == task->job.limit)
        return begin_extra_pass(sampler, 0, status, err);
    drop_extras(sampler);
    sampler->survey_lattice = lattice;
    sampler->survey_limit = task->job.limit;
    sampler->futile = 0;
    if (!buffer_reserve(sampler->device, &sampler->survey, sizeof(Count[SURVEY_SIDE * SURVEY_SIDE]),
                        err))
        return false;
    set_pass(sampler, PASS_SURVEY, -1);
    return true;
}

/* Puts another reference at the middle one of the survey's samples that are still lost. */
static bool continue_survey(DeepSampler *sampler, SamplerStatus *status, Error *err)
{
    Count counts[SURVEY_SIDE * SURVEY_SIDE];
    Lattice lattice = sampler->survey_lattice;
    int count = lattice.width * lattice.rows;
    if (!sampler->device->backend->download(sampler->device, counts, sampler->survey.data,
                                            (size_t)count * sizeof(Count), err))
        return false;
    int lost = 0;
    for (int i = 0; i < count; i++)
        if (counts[i] == COUNT_LOST)
            counts[lost++] = i;
    sampler->futile += sampler->extra >= 0 && lost + 1 >= sampler->survey_lost;
    sampler->survey_lost = lost;
    if (!lost || sampler->futile == MOST_FUTILE_EXTRAS || sampler->extra_count == MOST_EXTRAS) {
        sampler->surveyed = scene_copy(sampler->task.scene);
        return begin_extra_pass(sampler, 0, status, err);
    }
    int column = (int)counts[lost / 2] % lattice.width;
    int row = (int)counts[lost / 2] / lattice.width;
    Offset anchor = {(column + 0.5 - 0.5 * lattice.width) * lattice.step,
                     (0.5 * lattice.height - row - 0.5) * lattice.step};
    sampler->extras[sampler->extra_count] = (Extra){deep_cache_create(sampler->device), anchor};
    set_pass(sampler, PASS_SURVEY, sampler->extra_count++);
    return true;
}

static bool end_pass(DeepSampler *sampler, SamplerStatus *status, Error *err)
{
    if (sampler->pass == PASS_SURVEY)
        return continue_survey(sampler, status, err);
    status->finished = !sampler->any_lost || sampler->leaves_lost;
    if (status->finished)
        return true;
    if (sampler->pass == PASS_EXTRA)
        return begin_extra_pass(sampler, sampler->extra + 1, status, err);
    if (sampler->job.float_bits == 64)
        return begin_survey(sampler, status, err);
    set_pass(sampler, PASS_MAIN, -1);
    return true;
}

bool deep_sampler_begin(DeepSampler *sampler, const TypedTask *task, TypedPlan plan,
                        SamplerStatus *status, Error *err)
{
    sampler->task = *task;
    sampler->plan = plan.plan;
    sampler->leaves_lost = plan.leaves_lost;
    if (task->reuse == REUSE_NONE)
        sampler->task.focus = (Offset){0, 0};
    if (!sampler->model->perturbable)
        return begin_long_pass(sampler, status, err);
    set_pass(sampler, PASS_MAIN, -1);
    sampler->job.only_lost = task->job.only_lost;
    sampler->job.float_bits = sampler->plan.float_bits;
    return await_table(sampler, 0, status, err);
}

bool deep_sampler_left_lost(const DeepSampler *sampler)
{
    return sampler->leaves_lost && sampler->any_lost;
}

static bool run_slice(DeepSampler *sampler, double budget_ms, SamplerStatus *status, Error *err)
{
    double began = clock_ms();
    Slice slice;
    if (!deep_run_step(&sampler->run, budget_ms, &slice, err))
        return false;
    status->waiting = status->compiling = slice.compiling;
    status->iterate_ms += slice.compiling ? 0 : clock_ms() - began;
    if (sampler->pass == PASS_MAIN && !sampler->job.only_lost)
        status->progress = slice.progress;
    sampler->any_lost |= slice.lost;
    if (slice.starved) {
        sampler->running = false;
        return deep_cache_lengthen(cache_of_pass(sampler), sampler->job.float_bits, err);
    }
    return !slice.finished || end_pass(sampler, status, err);
}

bool deep_sampler_step(DeepSampler *sampler, double budget_ms, SamplerStatus *status, Error *err)
{
    double deadline = clock_ms() + budget_ms;
    while (!status->finished) {
        double left = deadline - clock_ms();
        if (sampler->pass == PASS_LONG)
            return await_long_pass(sampler, left, status, err);
        if (!sampler->running && !await_table(sampler, left, status, err))
            return false;
        if (!sampler->running)
            break;
        if (!run_slice(sampler, deadline - clock_ms(), status, err))
            return false;
        if (clock_ms() >= deadline)
            break;
    }
    return true;
}
