/* The Sampler's work for a scene that the tuned loops cannot draw: it turns the formula into a
 * Program for each request, and has the back end run that. */
#pragma once

#include "backend/iterate.h"
#include "engine/request.h"

typedef struct TypedSampler TypedSampler;

/* It borrows the iterator. */
TypedSampler *typed_sampler_create(Device *device, Iterator *iterator, Precision precision);
void typed_sampler_destroy(TypedSampler *sampler);

/* As in sampler.h. `job` holds what the request says, and the scene must last until the next. */
bool typed_sampler_begin(TypedSampler *sampler, const Scene *scene, const Job *job,
                         SamplerStatus *status, Error *err);
bool typed_sampler_step(TypedSampler *sampler, double budget_ms, SamplerStatus *status, Error *err);
