/* Plain perturbed steps, for offsets that fit a float without an exponent. */
#pragma once

#include "kernel/walk/handover.h"

/* A burst is so many untested stretches or, failing that, so many tested steps. On a GPU, threads
 * that want to do something else wait for the others' bursts to end. */
#define BURST_STRETCHES 8
#define BURST_STEPS 8
#define BURSTS 4 /* between two tests for the limit and for a cycle */

/* The reference's Z^2 over 2^exponent. Its parts may differ in size by any factor. */
KERNEL_FN Pair square_over(OrbitSquare square, Lanes exponent)
{
    return pair(square.x * lanes_exp2_capped(square.x_exponent - exponent),
                square.y * lanes_exp2_capped(square.y_exponent - exponent));
}

KERNEL_FN Pair reference_square(const KernelParams *params, uint32_t index, Lanes exponent)
{
    return square_over(params->table.squares[index], exponent);
}

KERNEL_FN Pair secant_at(const KernelParams *params, Shape shape, uint32_t index, Pair d)
{
    PlainPoint point = params->table.points[index];
    return map_secant(params->map, shape, pair_of(point.x, point.y), d);
}

/* A vector's steps take as long as their chain of operations, with units to spare. So its next
 * secant, 2Z + d, is computed beside the next d and not from it, which shortens the chain. */
KERNEL_FN bool carries_secant(Shape shape)
{
    return LANE_COUNT > 1 && shape == SHAPE_QUADRATIC;
}

/* dc meets half of the product first. Added to 2Z it would round the same way at every step. */
KERNEL_FN Pair next_secant(const KernelParams *params, uint32_t index, Pair secant, Pair d, Pair dc)
{
    PlainPoint point = params->table.points[index + 1];
    Pair twice_ref = pair_of(2 * point.x, 2 * point.y);
    return pair_add(pair_scale_add(d, secant.x, twice_ref),
                    pair(lanes_fma(-secant.y, d.y, dc.x), lanes_fma(secant.y, d.x, dc.y)));
}

/* The offset after a step, and in `square` the sample's z^2 if the map folds. */
KERNEL_FN Pair plain_step(const KernelParams *params, Shape shape, uint32_t index, Pair secant,
                          Pair d, Pair dc, Pair *square)
{
    *square = d;
    if (shape != SHAPE_FOLDED)
        return pair_mul_add(secant, d, dc);
    Pair change = pair_mul(secant, d);
    Pair ref_square = reference_square(params, index, lanes_of(0));
    *square = pair_add(ref_square, change);
    return pair_add(map_fold_change(params->map, ref_square, change), dc);
}

KERNEL_FN void plain_stats(OrbitStats *all_stats, const KernelParams *params, Variant variant,
                           Pair z, Pair square)
{
    if (!variant.details)
        return;
    OrbitStats stats = stats_visit(all_stats[STATS_RUNNING], params->detail, z, lanes_of(0), true);
    all_stats[STATS_RUNNING] =
        stats_step(stats, params->map, variant.shape, z, square, params->julia ? 0 : params->unit);
}

/* Steps on without tests while the table vouches for that. Returns whether it still did at the end.
 */
KERNEL_FN bool untested_steps(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                              Variant variant, Pair dc)
{
    /* Copies, which the compiler can keep in registers. */
    Pair d = packet->d.z;
    uint32_t index = packet->index;
    const Mask running = mask_not_empty(packet->outcome.running);
    const Lanes dc_size = pair_size(dc);
    Pair secant = secant_at(params, variant.shape, index, d);
    int left = BURST_STRETCHES;
    for (; left > 0; left--) {
        SafeRange safe = params->table.safe_ranges[index];
        Lanes size = pair_size(d);
        if (mask_but(running, mask_and(lanes_less(lanes_of(safe.least), size),
                                       lanes_less(lanes_max(size, dc_size), lanes_of(safe.most)))))
            break;
        const PlainPoint *points = params->table.points + index;
        UNROLL_ON_GPU
        for (uint32_t k = 0; k < SAFE_STEPS; k++) {
            Pair ref = pair_of(points[k].x, points[k].y);
            if (!carries_secant(variant.shape))
                secant = map_secant(params->map, variant.shape, ref, d);
            Pair square;
            Pair next = plain_step(params, variant.shape, index + k, secant, d, dc, &square);
            plain_stats(all_stats, params, variant, pair_add(ref, d), square);
            if (carries_secant(variant.shape))
                secant = next_secant(params, index + k, secant, d, dc);
            d = next;
        }
        index += SAFE_STEPS;
    }
    packet->d.z = d;
    packet->index = index;
    return left == 0;
}

/* Deals with the lanes that have escaped at z or have to be rebased there. Returns whether the
 * whole packet has been rebased. */
KERNEL_FN bool plain_event(Packet *packet, OrbitStats *all_stats, Variant variant, Pair z,
                           Mask escaped, Mask lost)
{
    FloatexpPair at = floatexp_pair(z, lanes_of(0));
    if (escaped) {
        packet_escape(packet, all_stats, variant, escaped, at, lanes_of(1));
        if (LANE_COUNT == 1 || !packet->outcome.running)
            return false;
    }
    Mask running = packet->outcome.running;
    Mask willing = lanes_less(pair_norm(z), pair_norm(packet->d.z) * WILLING_RATIO);
    bool going =
        LANE_COUNT == 1 || lost & running || (packet_parked(packet) && !mask_but(running, willing));
    return going &&
           packet_rebase(packet, all_stats, variant, lost & running, willing, at, lanes_of(1));
}

/* Whether to take a step again, in floatexp: it could begin a BLA, or is in danger of underflow. */
KERNEL_FN bool needs_exponent(Pair next, Real least, Mask running)
{
    Lanes size = pair_size(next);
    Mask small = lanes_less(size, lanes_of(least)) & running;
    return UNLIKELY(small) &&
           (small == running ||
            lanes_less(size, lanes_exp2(lanes_of(PLAIN_LEAST_EXPONENT))) & running);
}

KERNEL_FN void tested_steps(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                            Variant variant, Pair dc)
{
    const Lanes escape_norm = lanes_of(params->escape_norm);
    Pair d = packet->d.z;
    uint32_t index = packet->index;
    Mask running = mask_not_empty(packet->outcome.running);
    Pair secant = secant_at(params, variant.shape, index, d);
    for (int k = 0; k < BURST_STEPS; k++) {
        PlainPoint point = params->table.points[index];
        Pair ref = pair_of(point.x, point.y);
        Pair z = pair_add(ref, d);
        Lanes norm = pair_norm(z);
        Mask escaped = lanes_less(escape_norm, norm) & running;
        Mask lost = lanes_less(norm, lanes_of(point.rebase_norm)) & running;
        bool regroup = packet_parked(packet) &&
                       !mask_but(running, lanes_less(norm, pair_norm(d) * WILLING_RATIO));
        if (UNLIKELY(escaped | lost | regroup)) {
            packet->d.z = d;
            packet->index = index;
            bool rebased = plain_event(packet, all_stats, variant, z, escaped, lost);
            if (LANE_COUNT == 1 ? !rebased : !packet->outcome.running)
                return;
            running = mask_not_empty(packet->outcome.running);
            if (rebased) {
                index = 0;
                secant = d = z;
                continue;
            }
        }
        if (!carries_secant(variant.shape))
            secant = map_secant(params->map, variant.shape, ref, d);
        Pair square;
        Pair next = plain_step(params, variant.shape, index, secant, d, dc, &square);
        if (needs_exponent(next, point.floatexp_below, running)) {
            packet->plain = false;
            break;
        }
        plain_stats(all_stats, params, variant, z, square);
        if (carries_secant(variant.shape))
            secant = next_secant(params, index, secant, d, dc);
        d = next;
        index++;
    }
    packet->d.z = d;
    packet->index = index;
}

#ifdef __CUDA_ARCH__

/* As tested_steps, but without details. Threads rebase at different steps, and were that a branch,
 * they would take the rest of the burst apart. */
KERNEL_FN void branchless_steps(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                                Variant variant, Pair dc)
{
    Pair d = packet->d.z;
    uint32_t index = packet->index;
    uint32_t passed = 0; /* steps of the orbits that it has left */
    Pair z;
    bool escaped = false;
    int k = 0;
    UNROLL
    for (; k < BURST_STEPS; k++) {
        PlainPoint point = params->table.points[index];
        Pair ref = pair(point.x, point.y);
        z = pair_add(ref, d);
        escaped = pair_norm(z) > params->escape_norm;
        bool lost = pair_norm(z) < point.rebase_norm;
        Pair secant = map_secant(params->map, variant.shape, ref, d);
        Pair square;
        Pair next = plain_step(params, variant.shape, index, secant, d, dc, &square);
        if (mask_or(escaped, mask_but(pair_size(next) < point.floatexp_below, lost)))
            break;
        passed += lost ? index : 0;
        index = lost ? 0 : index + 1;
        d = pair_select(lost, z, next);
    }
    packet->d.z = d;
    packet->index = index;
    packet->base += passed;
    if (k == BURST_STEPS)
        return;
    if (escaped)
        packet_escape(packet, all_stats, variant, true, floatexp_pair(z, 0), 1);
    else
        packet->plain = false;
}

#endif

KERNEL_FN void plain_steps(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                           Variant variant)
{
    const Pair dc = pair_scale(packet->dc, lanes_of(params->unit));
    for (int burst = 0; burst < BURSTS && packet->plain && packet->outcome.running; burst++) {
        packet_release_strays(packet, params, variant, dc);
        if (!packet->outcome.running)
            break;
        if (untested_steps(packet, all_stats, params, variant, dc))
            continue;
#ifdef __CUDA_ARCH__
        if (!variant.details) {
            branchless_steps(packet, all_stats, params, variant, dc);
            continue;
        }
#endif
        tested_steps(packet, all_stats, params, variant, dc);
    }
}
