#include "engine/typed_sampler.h"

#include "base/clock.h"
#include "base/memory.h"
#include "engine/audit.h"
#include "engine/plan.h"
#include "lower/direct.h"
#include "scene/scene_formula.h"

#include <stdlib.h>

struct TypedSampler {
    Device *device;
    Iterator *iterator;
    Precision precision;
    DeepSampler *deep;
    bool perturbed; /* then that has the task */
    Audit *audit;
    bool auditing;
    bool distrusted; /* floats, by the last audit of this formula; a picture in motion goes by that
                      */

    const Formula *formula;
    double converge;
    TypedTask task;
    TypedPlan cheapest, in_doubles; /* the second is for when the audit fails the first */
    Job job;
    Program *program;
    bool any_lost; /* in this pass over the job */
};

TypedSampler *typed_sampler_create(Device *device, Iterator *iterator, Precision precision)
{
    TypedSampler *sampler = memory_zeroed(1, sizeof *sampler);
    *sampler = (TypedSampler){device, iterator, .precision = precision};
    sampler->deep = deep_sampler_create(device, iterator);
    sampler->audit = audit_create();
    return sampler;
}

void typed_sampler_destroy(TypedSampler *sampler)
{
    deep_sampler_destroy(sampler->deep);
    audit_destroy(sampler->audit);
    program_destroy(sampler->program);
    formula_release(sampler->formula);
    free(sampler);
}

DeepCache *typed_sampler_cache(const TypedSampler *sampler)
{
    return deep_sampler_cache(sampler->deep);
}

void typed_sampler_forget(TypedSampler *sampler)
{
    deep_sampler_forget(sampler->deep);
}

static bool begin_direct(TypedSampler *sampler, Error *err)
{
    program_destroy(sampler->program);
    sampler->program = lower_direct(sampler->formula, &sampler->job, sampler->converge);
    sampler->job.program = sampler->program;
    sampler->any_lost = false;
    return sampler->device->backend->iterate->begin(sampler->iterator, &sampler->job, err);
}

/* The few samples that floats could not take. */
static bool begin_lost(TypedSampler *sampler, Error *err)
{
    sampler->job.only_lost = true;
    sampler->job.float_bits = 64;
    return begin_direct(sampler, err);
}

static void announce(TypedPlan typed, SamplerStatus *status)
{
    status->perturbed = typed.plan.perturbed;
    status->inexact = typed.inexact;
    status->float_bits = typed.plan.float_bits;
    status->number_type = plan_name(typed.plan);
}

static bool begin_planned(TypedSampler *sampler, SamplerStatus *status, Error *err)
{
    TypedPlan typed = sampler->cheapest.needs_audit && sampler->distrusted ? sampler->in_doubles
                                                                           : sampler->cheapest;
    announce(typed, status);
    sampler->perturbed = typed.plan.perturbed;
    if (!sampler->perturbed || typed.leaves_lost)
        plan_place(&sampler->job, (Plan){.float_bits = typed.plan.float_bits}, sampler->task.scene,
                   (Offset){0});
    return sampler->perturbed
               ? deep_sampler_begin(sampler->deep, &sampler->task, typed, status, err)
               : begin_direct(sampler, err);
}

/* Begins the job once the audit has its verdict. */
static bool heed_audit(TypedSampler *sampler, SamplerStatus *status, Error *err)
{
    AuditVerdict verdict = audit_verdict(sampler->audit);
    sampler->auditing = verdict == AUDIT_GOES_ON;
    if (sampler->auditing)
        return true;
    sampler->distrusted = verdict == AUDIT_FAILED;
    return begin_planned(sampler, status, err);
}

bool typed_sampler_begin(TypedSampler *sampler, const TypedTask *task, SamplerStatus *status,
                         Error *err)
{
    const Scene *scene = task->scene;
    const Formula *formula = scene_compile(scene, err);
    if (!formula)
        return false;
    sampler->distrusted &= sampler->formula && formula_same_shape(sampler->formula, formula);
    formula_release(sampler->formula);
    sampler->formula = formula;
    sampler->converge = scene_converge(scene);
    sampler->task = *task;
    sampler->job = task->job;
    sampler->auditing = false;
    sampler->cheapest =
        deep_sampler_plan(sampler->deep, scene, formula, &task->job, sampler->precision);
    *status = (SamplerStatus){0};
    if (!sampler->cheapest.needs_audit)
        return begin_planned(sampler, status, err);
    sampler->in_doubles =
        deep_sampler_plan(sampler->deep, scene, formula, &task->job, PRECISION_DOUBLE);
    status->rough = task->reuse == REUSE_ROUGH;
    if (status->rough)
        return begin_planned(sampler, status, err);
    announce(sampler->cheapest, status);
    return audit_begin(sampler->audit, scene, formula, &task->job, sampler->cheapest.plan,
                       sampler->in_doubles.plan, err) &&
           heed_audit(sampler, status, err);
}

static bool step_perturbed(TypedSampler *sampler, double budget_ms, SamplerStatus *status,
                           Error *err)
{
    if (!deep_sampler_step(sampler->deep, budget_ms, status, err))
        return false;
    if (!status->finished || !deep_sampler_left_lost(sampler->deep))
        return true;
    sampler->perturbed = status->finished = false;
    return begin_lost(sampler, err);
}

bool typed_sampler_step(TypedSampler *sampler, double budget_ms, SamplerStatus *status, Error *err)
{
    double deadline = clock_ms() + budget_ms;
    while (sampler->auditing) {
        if (!audit_step(sampler->audit, deadline - clock_ms(), err) ||
            !heed_audit(sampler, status, err))
            return false;
        if (clock_ms() >= deadline)
            return true;
    }
    if (sampler->perturbed)
        return step_perturbed(sampler, deadline - clock_ms(), status, err);
    while (!status->finished) {
        double began = clock_ms();
        Slice slice;
        if (!sampler->device->backend->iterate->step(sampler->iterator, deadline - began, &slice,
                                                     err))
            return false;
        double now = clock_ms();
        status->waiting = status->compiling = slice.compiling;
        status->iterate_ms += slice.compiling ? 0 : now - began;
        if (!sampler->job.only_lost)
            status->progress = slice.progress;
        sampler->any_lost |= slice.lost;
        status->finished = slice.finished && !sampler->any_lost;
        if (slice.finished && sampler->any_lost && !begin_lost(sampler, err))
            return false;
        if (now >= deadline)
            break;
    }
    return true;
}
