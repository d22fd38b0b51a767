/* A small picture of fixed size, from which come the automatic limit and the painter's
 * whole-picture quantities. It takes several requests to the sampler, which the caller runs. */
#pragma once

#include "engine/limit.h"
#include "engine/shot.h"

typedef struct {
    const Scene *scene;
    Reuse reuse;
    uint64_t nearby_limit; /* of a view close by, to hurry from; 0 searches thoroughly */
} ProbeDesc;

/* Starts zeroed. */
typedef struct {
    Shot shot; /* its limit is the verdict */
    Reuse reuse;
    uint64_t nearby_limit;
    bool searching; /* for the limit */
    bool thin;      /* on a coarser lattice than the painter takes */
    LimitSearch search;
    Count *counts; /* the host's copy */
    uint8_t *marks;
    Buffer wanted;
} Probe;

/* Both fill in the request to run next. None is left once `probe->shot` is complete. */
bool probe_begin(Probe *probe, Device *device, const ProbeDesc *desc, SampleRequest *request,
                 Error *err);
bool probe_continue(Probe *probe, Device *device, SampleRequest *request, Error *err);
void probe_release(Probe *probe, Device *device);

/* Whether a probe's shot has the lattice and details that the scene's look needs. */
bool probe_suits(const Shot *shot, const Scene *scene);
