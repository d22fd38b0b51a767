/* The Sampler's work for a typed formula in a view that direct iteration does not resolve. Samples
 * that lose their precision are taken again: in doubles, from other references, and at last one by
 * one in long arithmetic. */
#pragma once

#include "backend/iterate.h"
#include "engine/deep_cache.h"
#include "engine/plan.h"
#include "formula/formula.h"

typedef struct DeepSampler DeepSampler;

/* It borrows the iterator. */
DeepSampler *deep_sampler_create(Device *device, Iterator *iterator);
void deep_sampler_destroy(DeepSampler *sampler);

typedef struct {
    Plan plan;
    bool needs_audit; /* it is floats, on the word of a few samples */
    bool inexact;     /* it is doubles, which the formula may be beyond */
    /* Samples that it loses are for direct iteration in doubles, which is what a body means. */
    bool leaves_lost;
} TypedPlan;

/* Makes it ready for tasks of this formula. */
void deep_sampler_adopt(DeepSampler *sampler, const Scene *scene, const Formula *formula);
/* Does that, and finds the cheapest arithmetic that draws the job exactly. */
TypedPlan deep_sampler_plan(DeepSampler *sampler, const Scene *scene, const Formula *formula,
                            const Job *job, Precision precision);

typedef struct {
    const Scene *scene; /* it must last until the next task */
    Job job;            /* as far as the request describes it */
    Reuse reuse;
    bool bounded;
    Offset focus; /* where a zoom is heading */
    /* For a lattice that stands in for a finer one: the step of that, or else 0; and how far all
     * the samples are moved. */
    double fine_step;
    Offset move;
} TypedTask;

/* As in sampler.h, for the formula that was last adopted. `status` names the plan already. */
bool deep_sampler_begin(DeepSampler *sampler, const TypedTask *task, TypedPlan plan,
                        SamplerStatus *status, Error *err);
bool deep_sampler_step(DeepSampler *sampler, double budget_ms, SamplerStatus *status, Error *err);
/* Of a task that has finished. */
bool deep_sampler_left_lost(const DeepSampler *sampler);
/* That of its main reference, until it is told to forget. */
DeepCache *deep_sampler_cache(const DeepSampler *sampler);
void deep_sampler_forget(DeepSampler *sampler);
