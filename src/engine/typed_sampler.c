#include "engine/typed_sampler.h"

#include "base/clock.h"
#include "base/memory.h"
#include "engine/plan.h"
#include "lower/direct.h"
#include "lower/traits.h"
#include "scene/scene_formula.h"

#include <float.h>
#include <stdlib.h>

struct TypedSampler {
    Device *device;
    Iterator *iterator;
    Precision precision;

    const Formula *formula;
    double converge;
    Job job;
    Program *program;
    bool any_lost; /* in this pass over the job */
};

TypedSampler *typed_sampler_create(Device *device, Iterator *iterator, Precision precision)
{
    TypedSampler *sampler = memory_zeroed(1, sizeof *sampler);
    *sampler = (TypedSampler){device, iterator, .precision = precision};
    return sampler;
}

void typed_sampler_destroy(TypedSampler *sampler)
{
    program_destroy(sampler->program);
    formula_release(sampler->formula);
    free(sampler);
}

static Plan choose_plan(const TypedSampler *sampler, const Scene *scene)
{
    double bits = plan_position_bits(scene, sampler->job.lattice);
    bool floats = sampler->precision != PRECISION_DOUBLE && bits <= FLT_MANT_DIG &&
                  !formula_needs_doubles(sampler->formula, sampler->converge);
    return (Plan){.perturbed = bits > DBL_MANT_DIG, .float_bits = floats ? 32 : 64};
}

static bool begin_direct(TypedSampler *sampler, Error *err)
{
    program_destroy(sampler->program);
    sampler->program = lower_direct(sampler->formula, &sampler->job, sampler->converge);
    sampler->job.program = sampler->program;
    sampler->any_lost = false;
    return sampler->device->backend->iterate->begin(sampler->iterator, &sampler->job, err);
}

bool typed_sampler_begin(TypedSampler *sampler, const Scene *scene, const Job *job,
                         SamplerStatus *status, Error *err)
{
    formula_release(sampler->formula);
    sampler->formula = scene_compile(scene, err);
    if (!sampler->formula)
        return false;
    sampler->converge = scene_converge(scene);
    sampler->job = *job;
    Plan plan = choose_plan(sampler, scene);
    if (plan.perturbed)
        return error_set(err, ERROR_FAILED, "this view is too deep for a typed formula");
    *status = (SamplerStatus){.float_bits = plan.float_bits, .number_type = plan_name(plan)};
    plan_place(&sampler->job, plan, scene, (Offset){0});
    return begin_direct(sampler, err);
}

bool typed_sampler_step(TypedSampler *sampler, double budget_ms, SamplerStatus *status, Error *err)
{
    double deadline = clock_ms() + budget_ms;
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
        if (slice.finished && sampler->any_lost) {
            /* The few samples that overflowed floats. */
            sampler->job.only_lost = true;
            sampler->job.float_bits = 64;
            if (!begin_direct(sampler, err))
                return false;
        }
        if (now >= deadline)
            break;
    }
    return true;
}
