/* Perturbed iteration along a compressed orbit. On its head a packet moves as on any other. On its
 * tail the packet's index is that of the last waypoint, and it recomputes the points from there to
 * the next. A lane stays on the tail only while its offset is small beside Z. */
#pragma once

#include "kernel/walk/perturb.h"

/* |d|^2 over |Z|^2, above which a lane is rebased. Little cancels before that, and little after. */
#define CALM_RATIO (1.0 / 16)
/* Then |z|^2 over |Z|^2 is at most this. */
#define CALM_REACH (25.0 / 16)
#define PLAIN_LEAST_NORM 0x1p-112 /* of an offset at PLAIN_LEAST_EXPONENT */
#define TAIL_BURST_STEPS 128U
/* See tail_arrive. */
#define LARGE_OFFSET 0x1p-10

typedef struct {
    WidePair z;
    uint32_t left; /* steps to the next waypoint; 0 at one, and then `z` means nothing */
} TailPlace;

/* Tables with tails are rare and these loops are slow to compile, so there are only two: one for
 * the usual job, and one that looks at the job as it runs. */
KERNEL_FN bool tail_is_usual(const Job *job)
{
    return map_shape(job->map) == SHAPE_QUADRATIC && !job->detail.wanted;
}

KERNEL_FN Variant tail_variant(bool usual, Map map, DetailSpec detail)
{
    Variant variant = {usual ? SHAPE_QUADRATIC : map_shape(map), true, !usual && detail.wanted,
                       true};
    return variant;
}

KERNEL_FN bool is_on_tail(const Packet *packet, const KernelParams *params)
{
    return packet->index >= params->table.tail;
}

KERNEL_FN TailWaypoint waypoint_at(const KernelParams *params, uint32_t index)
{
    return params->table.waypoints[index - params->table.tail];
}

/* Counts steps of the running lanes that the index does not show. */
KERNEL_FN void packet_pass(Packet *packet, int64_t steps)
{
    if (LANE_COUNT == 1) {
        packet->base += steps;
    } else {
        outcome_credit(&packet->outcome, packet->outcome.running, steps);
        packet->ahead += steps;
    }
}

/* Changes the index, and not the counts. */
KERNEL_FN void packet_move(Packet *packet, uint32_t index)
{
    packet_pass(packet, (int64_t)packet->index - index);
    packet->index = index;
}

KERNEL_FN WidePair waypoint_z(const KernelParams *params, uint32_t index)
{
    FloatexpPoint point = params->table.floatexp_points[index];
    TailWaypoint waypoint = waypoint_at(params, index);
    Lanes scale = lanes_exp2(lanes_of(point.exponent));
    return wide_pair(wide_scale((Wide)point.x + (Wide)waypoint.x_rest, LANE(scale, 0)),
                     wide_scale((Wide)point.y + (Wide)waypoint.y_rest, LANE(scale, 0)));
}

/* The packet has stepped to the next waypoint, and the recomputed Z gives way to the true one. A
 * small offset has hardly felt the difference, and stays. A large one has followed the recomputed
 * orbit, and takes the difference in, which a creeping sample would otherwise see as a leap. */
KERNEL_FN void tail_arrive(Packet *packet, const TailPlace *place, const KernelParams *params)
{
    packet_move(packet, packet->index + 1);
    if (REAL_BITS == 32 || !packet->plain)
        return;
    WidePair z = waypoint_z(params, packet->index);
    Pair slip = pair_of((Real)(place->z.x - z.x), (Real)(place->z.y - z.y));
    Mask large = lanes_less(lanes_of((Real)LARGE_OFFSET), pair_size(packet->d.z));
    packet->d.z = pair_select(large, pair_add(packet->d.z, slip), packet->d.z);
}

/* Steps on towards the next waypoint while nothing happens. Returns whether nothing did. */
KERNEL_FN bool tail_plain_steps(Packet *packet, TailPlace *place, OrbitStats *all_stats,
                                const KernelParams *params, Variant variant)
{
    const Pair dc = pair_scale(packet->dc, lanes_of(params->unit));
    const Mask running = mask_not_empty(packet->outcome.running);
    const Real most_norm = params->escape_norm * (Real)(1 / CALM_REACH);
    const uint32_t most = place->left < TAIL_BURST_STEPS ? place->left : TAIL_BURST_STEPS;
    Pair d = packet->d.z;
    WidePair z = place->z;
    uint32_t steps = 0;
    for (; steps < most; steps++) {
        Real x = (Real)z.x;
        Real y = (Real)z.y;
        Real ref_norm = x * x + y * y;
        Lanes norm = pair_norm(d);
        Mask calm = mask_and(lanes_less(norm, lanes_of(ref_norm * (Real)CALM_RATIO)),
                             lanes_less(lanes_of((Real)PLAIN_LEAST_NORM), norm));
        if (UNLIKELY(mask_but(running, calm) || ref_norm > most_norm))
            break;
        Pair ref = pair_of(x, y);
        Pair secant = map_secant(params->map, variant.shape, ref, d);
        Pair next = pair_mul_add(secant, d, dc);
        Pair square = d;
        if (variant.shape == SHAPE_FOLDED) {
            WidePair parts = wide_square(z);
            Pair ref_square = pair_of((Real)parts.x, (Real)parts.y);
            Pair change = pair_mul(secant, d);
            square = pair_add(ref_square, change);
            next = pair_add(map_fold_change(params->map, ref_square, change), dc);
        }
        plain_stats(all_stats, params, variant, pair_add(ref, d), square);
        d = next;
        z = wide_step(params->map, variant.shape, z, params->table.c);
    }
    packet->d.z = d;
    packet->effort += steps;
    packet_pass(packet, steps);
    place->z = z;
    place->left -= steps;
    if (place->left == 0)
        tail_arrive(packet, place, params);
    return steps == most;
}

/* Rebases the lanes that are no longer calm. Returns whether any lane is left on the tail. */
KERNEL_FN bool tail_shed(Packet *packet, OrbitStats *all_stats, Variant variant,
                         FloatexpPoint point)
{
    Lanes scale = lanes_max(packet->d.exponent, lanes_of(point.exponent));
    Lanes rescale = lanes_exp2(packet->d.exponent - scale);
    Pair ref = pair_scale(pair_of(point.x, point.y), lanes_exp2(point.exponent - scale));
    Pair d = pair_scale(packet->d.z, rescale);
    Mask far = mask_but(packet->outcome.running,
                        lanes_less(pair_norm(d), pair_norm(ref) * (Real)CALM_RATIO));
    if (!far)
        return true;
    return !packet_rebase(packet, all_stats, variant, far, far,
                          floatexp_pair(pair_add(ref, d), scale), rescale) &&
           packet->outcome.running;
}

/* The packet has taken a BLA from this waypoint, and only its index says how far. */
KERNEL_FN void tail_land(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                         Variant variant, uint32_t from)
{
    uint32_t to = packet->index;
    packet_pass(packet,
                waypoint_at(params, to).step - waypoint_at(params, from).step - (to - from));
    /* A sample that has come so far without a rebase has the averages of the reference. */
    if (variant.details) {
        all_stats[STATS_RUNNING].stripe = lanes_of((Real)params->table.averages[to].stripe);
        all_stats[STATS_RUNNING].trap = lanes_of((Real)params->table.averages[to].trap);
    }
}

/* A floatexp step, which meets every event, and at a waypoint the BLA that follows it. */
KERNEL_FN void tail_step(Packet *packet, TailPlace *place, OrbitStats *all_stats,
                         const KernelParams *params, Variant variant)
{
    const uint32_t from = packet->index;
    FloatexpPoint point = params->table.floatexp_points[from];
    WidePair parts = wide_square(place->z);
    OrbitSquare square = {(Real)parts.x, (Real)parts.y, 0, 0};
    if (place->left) {
        FloatexpPoint between = {(Real)place->z.x, (Real)place->z.y, 0, 0};
        point = between;
    } else if (variant.shape == SHAPE_FOLDED) {
        square = params->table.squares[from];
    }
    packet->effort += FLOATEXP_EFFORT;
    packet->plain = false;
    packet_normalise(packet, all_stats, variant);
    if (!tail_shed(packet, all_stats, variant, point))
        return;
    uint32_t bla = floatexp_step(packet, all_stats, params, variant, point, &square);
    if (!packet->outcome.running || !is_on_tail(packet, params))
        return;
    if (bla) {
        tail_land(packet, all_stats, params, variant, from);
        return;
    }
    packet_move(packet, from);
    if (!place->left) {
        place->z = waypoint_z(params, from);
        place->left =
            (uint32_t)(waypoint_at(params, from + 1).step - waypoint_at(params, from).step);
    }
    place->z = wide_step(params->map, variant.shape, place->z, params->table.c);
    if (--place->left == 0)
        tail_arrive(packet, place, params);
}

KERNEL_FN WalkState tail_frontier(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                                  Variant variant)
{
    if (!params->table.final_tail)
        return WALK_STARVED;
    packet_give_up(packet, all_stats, variant);
    return packet->outcome.running ? WALK_MORE : WALK_DONE;
}

/* As packet_advance, for a table with tails. */
KERNEL_FN WalkState tail_advance(Packet *packet, TailPlace *place, OrbitStats *all_stats,
                                 const KernelParams *params, Variant variant)
{
    if (!is_on_tail(packet, params)) {
        WalkState state = packet_advance(packet, all_stats, params, variant);
        if (state != WALK_STARVED)
            return state;
        uint32_t first_waypoint = params->table.first_blas[packet->index];
        if (!first_waypoint)
            return tail_frontier(packet, all_stats, params, variant);
        packet_move(packet, first_waypoint);
        place->left = 0;
    }
    for (int round = 0;
         round < ROUNDS_A_PIECE && packet->outcome.running && is_on_tail(packet, params); round++) {
        if (!place->left &&
            params->table.floatexp_points[packet->index].bla_count == ORBIT_FRONTIER)
            return tail_frontier(packet, all_stats, params, variant);
        if (!place->left || !packet->plain ||
            !tail_plain_steps(packet, place, all_stats, params, variant))
            tail_step(packet, place, all_stats, params, variant);
        /* Between waypoints the index does not tell one point from another. */
        if (!place->left || !packet->outcome.running || !is_on_tail(packet, params))
            packet_review(packet, all_stats, params, variant);
    }
    return packet->outcome.running ? WALK_MORE : WALK_DONE;
}
