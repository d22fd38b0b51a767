/* The state of perturbed samples, their rebasing, and their test for cycles. The lanes travel along
 * the reference orbit as a packet, at one index, so that each point and each BLA is read once for
 * all. A lane that has to go back to the orbit's start before the others is parked until they do
 * too. A packet of one never parks. */
#pragma once

#include "kernel/walk/outcome.h"

/* How far |z|^2 may exceed |d|^2 for a lane to be rebased, to keep the packet together. */
#define WILLING_RATIO 16
/* A floatexp step and its BLA take about as long as this many plain steps. */
#define FLOATEXP_EFFORT 12
/* The effort between the first two checkpoints: a few BLAs, as a short cycle takes no more. */
#define FIRST_CHECKPOINT_EFFORT (8 * FLOATEXP_EFFORT)
/* Offsets that differ by less are the same: it is about the least normal float. */
#define SAME_OFFSET 0x1p-120
/* Of a sample's spacing: how far a sample that lies on the reference is moved, well within the
 * tolerance of exactness. */
#define NUDGE 0x1p-12

/* A complex floatexp: z 2^exponent. */
typedef struct {
    Pair z;
    Lanes exponent;
} FloatexpPair;

typedef struct {
    Outcome outcome;
    FloatexpPair d; /* from the reference's point; its exponent is 0 while `plain` */
    bool plain;
    uint32_t index;
    int64_t base;      /* a lane's count is this, the index and its own steps */
    int64_t ahead;     /* no lane's own steps are more than this */
    Pair dc;           /* in units of 2^params->exponent */
    float dc_exponent; /* of the largest dc */

    Mask parked;
    FloatexpPair held; /* the z of lanes that are parked or have escaped */

    /* Brent's cycle detection: coming back to this earlier d, at its index, shows a cycle. */
    FloatexpPair checkpoint;
    uint32_t checkpoint_index, checkpoint_time;
    uint32_t effort, next_checkpoint; /* in plain steps, roughly */
} Packet;

/* A packet's OrbitStats. */
enum { STATS_RUNNING, STATS_HELD, PACKET_STATS };

KERNEL_FN FloatexpPair floatexp_pair(Pair z, Lanes exponent)
{
    FloatexpPair result = {z, exponent};
    return result;
}

/* As in_cardioid_or_bulb, from the change that dc makes to each level. That has to be negative by
 * more than its terms can have lost to rounding or to underflow. */
KERNEL_FN Mask is_plainly_inside(const KernelParams *params, Pair dc)
{
    const Real rounding = 16 / WHOLE_SHIFTER;
    const Real underflow = (Real)(REAL_BITS < 64 ? 0x1p-100 : 0x1p-900);
    const Real u = params->from_cusp.x;
    const Real y = params->from_cusp.y;
    const Real norm = u * u + y * y;
    Pair offset = pair_scale(dc, lanes_of(params->unit));
    Lanes y_change = dc.y * (2 * y + offset.y);
    Lanes norm_change = dc.x * (2 * u + offset.x) + y_change;
    Lanes cardioid = params->cardioid + norm * dc.x - y_change / 4 +
                     norm_change * (2 * norm + u + offset.x + norm_change * params->unit);
    Lanes bulb = params->bulb + norm_change + dc.x * (Real)2.5;

    Lanes size = lanes_abs(dc.x) + lanes_abs(dc.y);
    Lanes reach = size * params->unit + lanes_abs(lanes_of(u)) + lanes_abs(lanes_of(y));
    Lanes y_terms = lanes_abs(dc.y) * (lanes_abs(lanes_of(y)) + lanes_abs(offset.y));
    Lanes terms = size * reach * reach * (1 + reach) + y_terms;
    return mask_or(lanes_less(cardioid + rounding * terms, lanes_of(-underflow)),
                   lanes_less(bulb + rounding * size * (1 + reach), lanes_of(0)));
}

KERNEL_FN void packet_start(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                            Variant variant, FieldCell corner)
{
    Pair position;
    outcome_start(&packet->outcome, params, corner, &position);
    /* An offset of 0 has no exponent to lend to the derivatives. */
    const Lanes nudge = lanes_of(params->least_step * (Real)NUDGE);
    position.x = lanes_select(lanes_less(pair_size(position), nudge), nudge, position.x);

    FloatexpPair zero = floatexp_pair(pair_of(0, 0), lanes_of(FLOATEXP_ZERO_EXPONENT));
    packet->d = params->julia ? floatexp_pair(position, lanes_of(params->exponent)) : zero;
    if (params->series.steps && !params->handover.patches)
        packet->d =
            floatexp_pair(series_evaluate(params, position), lanes_of(params->series.exponent));
    packet->dc = params->julia ? zero.z : position;
    packet->dc_exponent = 2 * FLOATEXP_ZERO_EXPONENT;
    Lanes exponents = lanes_exponent(pair_size(position)) + params->exponent;
    FOR_LANES (lane, params->julia ? 0 : ALL_LANES)
        if ((float)LANE(exponents, lane) > packet->dc_exponent)
            packet->dc_exponent = (float)LANE(exponents, lane);
    packet->plain = false;
    packet->index = params->table.start + params->series.steps;
    packet->base = -(int64_t)params->table.start;
    packet->ahead = 0;
    packet->parked = 0;
    packet->held = packet->checkpoint = zero;
    packet->checkpoint_index = UINT32_MAX;
    packet->checkpoint_time = packet->next_checkpoint = packet->effort = 0;
    if (variant.details)
        all_stats[STATS_RUNNING] = all_stats[STATS_HELD] = stats_start(params->julia);
    else if (has_plain_inside(params, variant))
        outcome_prove_inside(&packet->outcome, is_plainly_inside(params, position));
}

KERNEL_FN Mask packet_parked(const Packet *packet)
{
    return LANE_COUNT > 1 ? packet->parked : 0;
}

/* No lane's count is more than this. */
KERNEL_FN int64_t packet_time(const Packet *packet)
{
    return packet->base + packet->index + (LANE_COUNT > 1 ? packet->ahead : 0);
}

/* Changes d's exponent by `shift` without changing its value. */
KERNEL_FN void packet_shift(Packet *packet, OrbitStats *all_stats, Variant variant, Lanes shift)
{
    Lanes factor = lanes_exp2(-shift);
    packet->d = floatexp_pair(pair_scale(packet->d.z, factor), packet->d.exponent + shift);
    if (variant.details)
        all_stats[STATS_RUNNING] = stats_scale(all_stats[STATS_RUNNING], factor);
}

KERNEL_FN void packet_normalise(Packet *packet, OrbitStats *all_stats, Variant variant)
{
    packet_shift(packet, all_stats, variant, lanes_exponent(pair_size(packet->d.z)));
}

/* Sets `lanes` aside at z. `rescale` brings their derivatives from d's exponent to z's. */
KERNEL_FN void packet_hold(Packet *packet, OrbitStats *all_stats, Variant variant, Mask lanes,
                           FloatexpPair z, Lanes rescale)
{
    packet->held.z = pair_select(lanes, z.z, packet->held.z);
    packet->held.exponent = lanes_select(lanes, z.exponent, packet->held.exponent);
    if (variant.details)
        all_stats[STATS_HELD] = stats_select(lanes, stats_scale(all_stats[STATS_RUNNING], rescale),
                                             all_stats[STATS_HELD]);
}

KERNEL_FN void packet_escape(Packet *packet, OrbitStats *all_stats, Variant variant, Mask lanes,
                             FloatexpPair z, Lanes rescale)
{
    packet_hold(packet, all_stats, variant, lanes, z, rescale);
    outcome_escape(&packet->outcome, lanes, packet->base + packet->index);
}

/* Once no lane runs, the parked ones set out again from the orbit's start. */
KERNEL_FN void packet_regroup(Packet *packet, OrbitStats *all_stats, Variant variant)
{
    Mask parked = packet_parked(packet);
    if (packet->outcome.running || !parked)
        return;
    packet->outcome.running = parked;
    packet->parked = 0;
    packet->d = packet->held;
    packet->plain = !(lanes_less(lanes_of(0), lanes_abs(packet->d.exponent)) & parked);
    packet->ahead += packet->index;
    packet->index = 0;
    if (variant.details)
        all_stats[STATS_RUNNING] = all_stats[STATS_HELD];
    if (!packet->plain)
        packet_normalise(packet, all_stats, variant);
}

/* Rebasing: sends the `lost` lanes, which are at z, back to the orbit's start with z as their
 * offset. All go if all are `willing`. Returns whether the whole packet went, with no lane parked.
 */
KERNEL_FN bool packet_rebase(Packet *packet, OrbitStats *all_stats, Variant variant, Mask lost,
                             Mask willing, FloatexpPair z, Lanes rescale)
{
    Mask running = packet->outcome.running;
    bool all = LANE_COUNT == 1 || !mask_but(running, lost | willing);
    if (all && !packet_parked(packet)) {
        packet->base += packet->index;
        packet->index = 0;
        packet->d = z;
        if (variant.details)
            all_stats[STATS_RUNNING] = stats_scale(all_stats[STATS_RUNNING], rescale);
        return true;
    }
    Mask leaving = all ? running : lost;
    packet_hold(packet, all_stats, variant, leaving, z, rescale);
    outcome_credit(&packet->outcome, leaving, packet->index);
    packet->parked |= leaving;
    packet->outcome.running = mask_but(packet->outcome.running, leaving);
    return false;
}

/* Retires the lanes that have passed the limit, or that repeat an earlier state and so would. */
KERNEL_FN void packet_review(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                             Variant variant)
{
    packet_regroup(packet, all_stats, variant);
    if (!UNLIKELY(mask_or(mask_or(packet->index == packet->checkpoint_index,
                                  packet->effort >= packet->next_checkpoint),
                          packet_time(packet) > params->limit)))
        return;
    Outcome *outcome = &packet->outcome;
    Mask before = outcome->running;
    uint32_t time = (uint32_t)packet_time(packet);
    if (packet->index == packet->checkpoint_index && time != packet->checkpoint_time) {
        Lanes moved = pair_distance(packet->d.z, packet->checkpoint.z) +
                      lanes_abs(packet->d.exponent - packet->checkpoint.exponent);
        outcome_prove_inside(outcome, lanes_less(moved, lanes_of((Real)SAME_OFFSET)) & before);
    }
    bool checkpoint_due = packet->effort >= packet->next_checkpoint;
    if (variant.details && has_plain_inside(params, variant) &&
        ((checkpoint_due && packet_time(packet) >= DETAILED_STEPS) ||
         packet_time(packet) > params->limit))
        outcome_prove_inside(outcome, is_plainly_inside(params, packet->dc) & before);
    if (checkpoint_due) {
        packet->next_checkpoint = packet->effort + packet->effort / 2 + FIRST_CHECKPOINT_EFFORT;
        packet->checkpoint = packet->d;
        packet->checkpoint_index = packet->index;
        packet->checkpoint_time = time;
    }
    if (packet_time(packet) > params->limit) {
        FOR_LANES (lane, outcome->running)
            if (LANE_COUNT == 1 ||
                packet->base + packet->index + outcome->steps[lane] > params->limit)
                outcome->running = mask_but(outcome->running, mask_of(lane, true));
    }
    if (variant.details && outcome->running != before)
        packet_hold(packet, all_stats, variant, mask_but(before, outcome->running), packet->d,
                    lanes_of(1));
    packet_regroup(packet, all_stats, variant);
}

/* Leaves the running lanes undecided. */
KERNEL_FN void packet_give_up(Packet *packet, OrbitStats *all_stats, Variant variant)
{
    packet_hold(packet, all_stats, variant, packet->outcome.running, packet->d, lanes_of(1));
    packet->outcome.running = 0;
    packet_regroup(packet, all_stats, variant);
}

KERNEL_FN void packet_finish(const Packet *packet, const OrbitStats *all_stats,
                             const KernelParams *params, Variant variant)
{
    Lanes scale = lanes_exp2_capped(packet->held.exponent);
    OrbitStats stats;
    if (variant.details)
        stats = stats_scale(all_stats[STATS_HELD], scale);
    outcome_write(&packet->outcome, params, variant, pair_scale(packet->held.z, scale), lanes_of(0),
                  false, &stats);
    FOR_LANES (lane, params->efforts ? packet->outcome.present : 0) {
        FieldCell cell = cell_add(packet->outcome.corner, cell_in_square((uint32_t)lane));
        params->efforts[cell_slot(params, cell)] = packet->effort;
    }
}
