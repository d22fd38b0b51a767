/* How a packet takes its samples over from the stage before the walks, and hands them to the one
 * after. Only jobs in floats and without Details have those. */
#pragma once

#include "kernel/walk/packet.h"

/* A larger offset is hardly ever small enough for a BLA again. */
#define STRAY_SIZE 0x1p-15
/* A step costs a stray about this many times what it costs a lane of a full packet. */
#define STRAY_COST 3
/* A packet that has taken less is likely to end before handing its lanes on would pay. */
#define STRAY_LEAST_EFFORT (LANE_COUNT > 1 ? 1024 : 512)

KERNEL_FN bool may_have_stages(Variant variant)
{
    return REAL_BITS == 32 && !variant.details && !variant.tail;
}

/* Moves a packet that has just started to where the series of its square has taken it. */
KERNEL_FN void packet_leave_patch(Packet *packet, const KernelParams *params, Variant variant)
{
    if (!may_have_stages(variant) || variant.shape == SHAPE_FOLDED || !params->handover.patches)
        return;
    FieldCell corner = packet->outcome.corner;
    const PatchSeries *series = &params->handover.patches[square_number(params, corner)];
    if (series->inside)
        outcome_prove_inside(&packet->outcome, packet->outcome.running);
    if (series->steps > params->limit)
        packet->outcome.running = 0;
    if (series->steps <= 1)
        return;
    RealPoint middle = square_middle(params, corner);
    Pair centre = lattice_position(params, pair_of(middle.x, middle.y));
    Pair position = pair_select(params->julia ? ALL_LANES : 0, packet->d.z, packet->dc);
    Pair u = pair_scale(pair(position.x - centre.x, position.y - centre.y),
                        lanes_of(1 / params->square_radius));
    Pair sum = pair_of(series->terms[PATCH_TERMS - 1].x, series->terms[PATCH_TERMS - 1].y);
    UNROLL
    for (int k = PATCH_TERMS - 2; k >= 0; k--)
        sum = pair_mul_add(sum, u, pair_of(series->terms[k].x, series->terms[k].y));
    packet->d = floatexp_pair(pair_mul_add(sum, u, pair_of(series->centre.x, series->centre.y)),
                              lanes_of(series->exponent));
    packet->plain = series->plain;
    packet->index = series->index;
    packet->base = series->steps - series->index;
}

KERNEL_FN uint32_t packet_slot(const Packet *packet, const KernelParams *params, int lane)
{
    return cell_slot(params, cell_add(packet->outcome.corner, cell_in_square((uint32_t)lane)));
}

KERNEL_FN bool packet_has_broken_up(const Packet *packet, const KernelParams *params)
{
    bool ripe = packet->effort >= STRAY_LEAST_EFFORT;
    if (LANE_COUNT == 1 || !ripe)
        return ripe;
    int running = LANE_COUNT > 1 ? __builtin_popcount(packet->outcome.running) : 1;
    /* With an atlas, a sample is best handed on as soon as its neighbours are no longer with it. */
    return params->handover.atlas ? running < LANE_COUNT : running * STRAY_COST <= LANE_COUNT;
}

/* Hands on the lanes of a plain packet whose offsets have grown large. `dc` is plain too. */
KERNEL_FN void packet_release_strays(Packet *packet, const KernelParams *params, Variant variant,
                                     Pair dc)
{
    if (!may_have_stages(variant))
        return;
    Outcome *outcome = &packet->outcome;
    if (!packet_has_broken_up(packet, params))
        return;
    Pair d = packet->d.z;
    Mask strays = lanes_less(lanes_of((Real)STRAY_SIZE), pair_size(d)) & outcome->running;
    if (!strays || !params->handover.stray_indices || packet->index > params->table.zero_end)
        return;
    FOR_LANES (lane, strays) {
        uint32_t slot = packet_slot(packet, params, lane);
        StrayOffsets offsets = {{(float)LANE(d.x, lane), (float)LANE(d.y, lane)},
                                {(float)LANE(dc.x, lane), (float)LANE(dc.y, lane)}};
        params->handover.stray_offsets[slot] = offsets;
        params->handover.stray_indices[slot] = packet->index;
        params->field.counts[slot] = packet->base + packet->index + outcome->steps[lane];
        if (params->efforts)
            params->efforts[slot] = packet->effort;
    }
    outcome->running = mask_but(outcome->running, strays);
    outcome->present = mask_but(outcome->present, strays);
}

/* For a packet that has ended. */
KERNEL_FN void packet_mark_finished(const Packet *packet, const KernelParams *params,
                                    Variant variant)
{
    if (may_have_stages(variant) && params->handover.stray_indices)
        FOR_LANES (lane, packet->outcome.present)
            params->handover.stray_indices[packet_slot(packet, params, lane)] = NOT_A_STRAY;
}
