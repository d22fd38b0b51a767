/* A walk takes a block of neighbouring samples from start to finish, in bounded pieces. It is plain
 * data, so a back end can put it aside between two pieces. The result does not depend on that. */
#pragma once

#include "kernel/walk/direct.h"
#include "kernel/walk/perturb.h"

#define WALK_TRACES (STRANDS > CONVOY_TRACES ? STRANDS : CONVOY_TRACES)

typedef struct {
    DirectWalk direct;
    Convoy convoy;
    Trace traces[WALK_TRACES];
} Walk;

/* How many samples one walk takes. */
KERNEL_FN uint32_t walk_samples(Variant variant)
{
    return variant.perturbed ? LANE_COUNT : LANE_COUNT * STRANDS;
}

/* `sample` is a multiple of walk_samples. */
KERNEL_FN void walk_start(Walk *walk, const Task *task, Variant variant, uint32_t sample)
{
    if (variant.perturbed)
        convoy_start(&walk->convoy, walk->traces, task, variant, task_cell(task, sample));
    else
        direct_start(&walk->direct, walk->traces, task, variant, task_cell(task, sample));
}

KERNEL_FN WalkState walk_advance(Walk *walk, const Task *task, Variant variant)
{
    if (variant.perturbed)
        return convoy_advance(&walk->convoy, walk->traces, task, variant);
    return direct_advance(&walk->direct, walk->traces, task, variant) ? WALK_MORE : WALK_DONE;
}

/* Writes the samples into the Field. */
KERNEL_FN void walk_finish(Walk *walk, const Task *task, Variant variant)
{
    if (variant.perturbed)
        convoy_finish(&walk->convoy, walk->traces, task, variant);
    else
        direct_finish(&walk->direct, walk->traces, task, variant);
}

/* Copies only what the variant uses, so that the rest takes up no registers. */
KERNEL_FN void walk_copy(Walk *to, const Walk *from, Variant variant)
{
    if (variant.perturbed)
        to->convoy = from->convoy;
    else
        to->direct = from->direct;
    for (int i = 0; variant.details && i < (variant.perturbed ? CONVOY_TRACES : STRANDS); i++)
        to->traces[i] = from->traces[i];
}

/* Calls X(shape, perturbed, details) for every Variant, in the order of variant_number. */
#define EACH_VARIANT_OF(X, shape) X(shape, 0, 0) X(shape, 0, 1) X(shape, 1, 0) X(shape, 1, 1)
#define EACH_VARIANT(X)                                                                            \
    EACH_VARIANT_OF(X, SHAPE_QUADRATIC)                                                            \
    EACH_VARIANT_OF(X, SHAPE_POWER) EACH_VARIANT_OF(X, SHAPE_FOLDED)

KERNEL_FN int variant_number(const Job *job)
{
    return 4 * (int)map_shape(job->map) + 2 * job->perturbed + job->detail.wanted;
}
