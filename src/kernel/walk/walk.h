/* A walk takes a block of neighbouring samples from start to finish, in bounded pieces. It is plain
 * data, so a back end can put it aside between two pieces. The result does not depend on that. */
#pragma once

#include "kernel/walk/direct.h"
#include "kernel/walk/tail.h"

#define WALK_STATS (CHAINS > PACKET_STATS ? CHAINS : PACKET_STATS)

typedef struct {
    DirectWalk direct;
    Packet packet;
    TailPlace place;
    OrbitStats all_stats[WALK_STATS];
} Walk;

/* How many samples one walk takes. */
KERNEL_FN uint32_t walk_samples(Variant variant)
{
    return variant.perturbed ? LANE_COUNT : LANE_COUNT * CHAINS;
}

/* `sample` is a multiple of walk_samples. */
KERNEL_FN void walk_start(Walk *walk, const KernelParams *params, Variant variant, uint32_t sample)
{
    if (variant.tail)
        memset(&walk->place, 0, sizeof walk->place);
    if (variant.perturbed) {
        packet_start(&walk->packet, walk->all_stats, params, variant, sample_cell(params, sample));
        packet_leave_patch(&walk->packet, params, variant);
    } else {
        direct_start(&walk->direct, walk->all_stats, params, variant, sample_cell(params, sample));
    }
}

KERNEL_FN WalkState walk_advance(Walk *walk, const KernelParams *params, Variant variant)
{
    if (variant.tail)
        return tail_advance(&walk->packet, &walk->place, walk->all_stats, params, variant);
    if (variant.perturbed)
        return packet_advance(&walk->packet, walk->all_stats, params, variant);
    return direct_advance(&walk->direct, walk->all_stats, params, variant) ? WALK_MORE : WALK_DONE;
}

/* Writes the samples into the Field. */
KERNEL_FN void walk_finish(Walk *walk, const KernelParams *params, Variant variant)
{
    if (variant.perturbed) {
        packet_finish(&walk->packet, walk->all_stats, params, variant);
        packet_mark_finished(&walk->packet, params, variant);
    } else {
        direct_finish(&walk->direct, walk->all_stats, params, variant);
    }
}

/* Copies only what the variant uses, so that the rest takes up no registers. */
KERNEL_FN void walk_copy(Walk *to, const Walk *from, Variant variant)
{
    if (variant.perturbed)
        to->packet = from->packet;
    else
        to->direct = from->direct;
    if (variant.tail)
        to->place = from->place;
    for (int i = 0; variant.details && i < (variant.perturbed ? PACKET_STATS : CHAINS); i++)
        to->all_stats[i] = from->all_stats[i];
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
