#include "engine/sampler.h"

#include "backend/iterate.h"
#include "base/clock.h"
#include "base/memory.h"
#include "engine/plan.h"
#include "engine/series.h"
#include "engine/stray_plan.h"
#include "engine/table_cache.h"
#include "engine/typed_cycles.h"
#include "engine/typed_sampler.h"
#include "scene/scene_formula.h"

#include <assert.h>
#include <stdlib.h>

#define LIMIT_UNITS 16

struct Sampler {
    Device *device;
    Precision precision;
    Iterator *iterator;
    TableCache *tables;
    SeriesCache series;
    TypedSampler *typed;
    TypedCycles cycles;
    bool counted; /* `typed` has finished, and `cycles` has the request */

    Scene scene;
    Scene next_destination,
        destination; /* each zeroed if there is none; the second is the request's */
    bool tuned;      /* otherwise `typed` has the request */
    Reuse reuse;
    bool bounded;
    uint32_t head_length;
    Plan first_plan; /* from the scene alone */
    Plan plan;
    Creep creep;  /* of the last reference, as a guess at the next one's */
    bool widened; /* that creep took the last request beyond floats */
    bool guessed; /* no reference has yet borne the plan out */
    Job job;
    SamplerStatus status;
};

Sampler *sampler_create(Device *device, Precision precision, Error *err)
{
    Iterator *iterator = device->backend->iterate->create(device, err);
    if (!iterator)
        return NULL;
    Sampler *sampler = memory_zeroed(1, sizeof *sampler);
    sampler->device = device;
    sampler->precision = precision;
    sampler->iterator = iterator;
    sampler->tables = table_cache_create(device);
    sampler->typed = typed_sampler_create(device, iterator, precision);
    sampler->cycles =
        (TypedCycles){.device = device, .iterator = iterator, .counter = sampler->typed};
    sampler->status = (SamplerStatus){.finished = true, .number_type = ""};
    return sampler;
}

void sampler_destroy(Sampler *sampler)
{
    if (!sampler)
        return;
    sampler->device->backend->iterate->destroy(sampler->iterator);
    typed_sampler_destroy(sampler->typed);
    typed_cycles_release(&sampler->cycles);
    table_cache_destroy(sampler->tables);
    scene_release(&sampler->scene);
    scene_release(&sampler->next_destination);
    scene_release(&sampler->destination);
    free(sampler);
}

void sampler_set_destination(Sampler *sampler, const Scene *destination)
{
    scene_release(&sampler->next_destination);
    sampler->next_destination = destination ? scene_copy(destination) : (Scene){0};
}

static void adopt(Sampler *sampler, Plan plan)
{
    sampler->plan = plan;
    sampler->status.perturbed = plan.perturbed;
    sampler->status.float_bits = plan.float_bits;
    sampler->status.number_type = plan_name(plan);
}

static Plan creeping_plan(const Sampler *sampler)
{
    return plan_for_creep(sampler->first_plan, &sampler->creep, sampler->reuse != REUSE_NONE,
                          sampler->widened);
}

/* Plans again for the reference that has come. Returns whether its table still serves. */
static bool replan(Sampler *sampler, const Creep *creep)
{
    sampler->creep = *creep;
    Plan last = sampler->plan;
    Plan plan = creeping_plan(sampler);
    /* A wider table may leave memory for less of the orbit, so only a guess is ever undone. */
    if (sampler->guessed || plan.float_bits >= last.float_bits)
        adopt(sampler, plan);
    sampler->guessed = false;
    sampler->widened = sampler->plan.float_bits != sampler->first_plan.float_bits;
    return !sampler->plan.perturbed || sampler->plan.float_bits == last.float_bits;
}

static bool begin_iterating(Sampler *sampler, const TableReply *reply, Error *err)
{
    Job *job = &sampler->job;
    plan_place(job, sampler->plan, &sampler->scene, reply->anchor);
    double began = clock_ms();
    job->series = series_for(&sampler->series, job, reply->series_orbit);
    job->strays = stray_plan_for(job);
    sampler->status.iterate_ms += clock_ms() - began;
    sampler->status.shared_steps = job->series.steps;
    return sampler->device->backend->iterate->begin(sampler->iterator, job, err);
}

/* A little more, so that the table also serves while a film's limit drifts. */
static uint64_t roomy_limit(uint64_t limit)
{
    uint64_t unit = 1;
    while (limit / unit >= LIMIT_UNITS)
        unit *= 2;
    return (limit + unit - 1) / unit * unit;
}

static bool await_table(Sampler *sampler, double wait_ms, Error *err)
{
    Plan plan = sampler->plan;
    bool shared = sampler->destination.re != NULL;
    uint64_t limit = sampler->job.limit;
    TableRequest request = {.scene = shared ? &sampler->destination : &sampler->scene,
                            .view = &sampler->scene,
                            .reuse = sampler->reuse,
                            .limit = shared ? roomy_limit(limit) : limit,
                            .bounded = sampler->bounded,
                            .head_length = sampler->head_length,
                            .corner = plan_corner(plan),
                            .table = {plan.float_bits, plan.log2_epsilon, sampler->job.detail}};
    TableReply reply;
    if (!table_cache_get(sampler->tables, &request, wait_ms, &reply, err))
        return false;
    SamplerStatus *status = &sampler->status;
    status->reference_ms += reply.reference_ms;
    status->table_ms += reply.table_ms;
    status->waiting = !reply.ready;
    status->progress = reply.progress;
    status->rough = reply.rough;
    if (reply.ready && !replan(sampler, reply.creep))
        return await_table(sampler, 0, err);
    if (!sampler->plan.perturbed)
        reply = (TableReply){.ready = true};
    status->compressed = reply.table.tail != 0;
    sampler->job.table = reply.table;
    sampler->job.place = reply.place;
    return !reply.ready || begin_iterating(sampler, &reply, err);
}

static TypedTask typed_task(const Sampler *sampler)
{
    return (TypedTask){&sampler->scene, sampler->job, sampler->reuse, sampler->bounded,
                       .focus = table_cache_focus(sampler->tables)};
}

bool sampler_begin(Sampler *sampler, const SampleRequest *request, Error *err)
{
    Lattice lattice = request->lattice;
    assert(request->field.width == lattice.width && request->field.rows == lattice.rows);
    assert(lattice.top >= 0 && lattice.top + lattice.rows <= lattice.height);
    assert(!request->detail.wanted || request->field.details);
    if ((uint64_t)squares_across(lattice.width) * squares_across(lattice.rows) >
        INT32_MAX / SQUARE_SAMPLES)
        return error_set(err, ERROR_FAILED, "%dx%d samples are too many to compute in one band",
                         lattice.width, lattice.rows);

    scene_assign(&sampler->scene, request->scene);
    sampler->reuse = request->reuse;
    sampler->bounded = request->bounded;
    sampler->head_length = request->head_length;
    sampler->job = (Job){.limit = request->limit,
                         .lattice = lattice,
                         .wanted = request->wanted,
                         .detail = request->detail,
                         .field = request->field,
                         .efforts = request->efforts};
    sampler->tuned = scene_is_tuned(request->scene);
    if (request->reuse != REUSE_NONE)
        table_cache_follow(sampler->tables, request->scene);
    if (!sampler->tuned) {
        sampler->counted = false;
        TypedTask task = typed_task(sampler);
        return typed_sampler_begin(sampler->typed, &task, &sampler->status, err);
    }
    Plan plan = plan_choose(request->scene, &sampler->job, sampler->precision, sampler->device);
    sampler->first_plan = plan;
    sampler->status = (SamplerStatus){0};
    sampler->guessed = true;
    const Scene *destination = &sampler->next_destination;
    scene_release(&sampler->destination);
    sampler->destination = destination->re && scene_orbits_serve(destination, request->scene)
                               ? scene_copy(destination)
                               : (Scene){0};
    Plan guess = plan.perturbed ? creeping_plan(sampler) : plan;
    adopt(sampler, guess.perturbed ? guess : plan);
    return plan.perturbed ? await_table(sampler, 0, err)
                          : begin_iterating(sampler, &(TableReply){0}, err);
}

static bool step_typed(Sampler *sampler, double budget_ms, Error *err)
{
    SamplerStatus *status = &sampler->status;
    if (sampler->counted)
        return status->finished || typed_cycles_step(&sampler->cycles, budget_ms, status, err);
    if (!typed_sampler_step(sampler->typed, budget_ms, status, err))
        return false;
    if (!status->finished || !sampler->job.field.cycles)
        return true;
    sampler->counted = true;
    status->finished = false;
    return typed_cycles_begin(&sampler->cycles, typed_task(sampler), sampler->precision, err);
}

bool sampler_step(Sampler *sampler, double budget_ms, Error *err)
{
    SamplerStatus *status = &sampler->status;
    if (!sampler->tuned)
        return step_typed(sampler, budget_ms, err);
    double deadline = clock_ms() + budget_ms;
    while (!status->finished) {
        if (status->waiting && !await_table(sampler, deadline - clock_ms(), err))
            return false;
        if (status->waiting)
            break;

        double began = clock_ms();
        Slice slice;
        if (!sampler->device->backend->iterate->step(sampler->iterator, deadline - began, &slice,
                                                     err))
            return false;
        double now = clock_ms();
        status->iterate_ms += now - began;
        status->progress = slice.progress;
        status->finished = slice.finished;
        if (slice.starved) {
            /* Starting again wastes little, as each stage is several times the last. */
            if (!table_cache_lengthen(sampler->tables, err))
                return false;
            status->waiting = true;
        }
        if (now >= deadline)
            break;
    }
    return true;
}

SamplerStatus sampler_status(const Sampler *sampler)
{
    return sampler->status;
}

void sampler_forget_series(Sampler *sampler)
{
    sampler->series = (SeriesCache){0};
}

void sampler_forget(Sampler *sampler)
{
    table_cache_forget(sampler->tables);
    typed_sampler_forget(sampler->typed);
    sampler_forget_series(sampler);
    sampler->creep = (Creep){0};
}
