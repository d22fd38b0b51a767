/* Perturbed iteration: each sample is an offset d from a reference orbit Z. Tiny offsets are
 * floatexps, and leap ahead by BLAs; the others take plain steps in ordinary floats. */
#pragma once

#include "kernel/walk/plain.h"

/* Between two chances to pause: enough that looking at the clock costs little. */
#define ROUNDS_A_PIECE 64
/* What a round of plain steps comes to, unless it is cut short. Counting them would cost a
 * register.
 */
#define PLAIN_EFFORT (BURSTS * BURST_STRETCHES * SAFE_STEPS)

/* The longest of the `count` BLAs from this point that all of `lanes` may take, or 0 for a single
 * step. */
KERNEL_FN uint32_t choose_bla(const BlaArrays *table, uint32_t index, int count, Mask lanes,
                              Lanes q_exponent, float dc_exponent)
{
    uint32_t chosen = 0;
    uint32_t low = table->first_blas[index];
    uint32_t high = low + (uint32_t)count;
    Mask running = mask_not_empty(lanes);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        BlaRadius radius = table->radii[middle];
        bool fits = !mask_but(running, lanes_less(q_exponent, lanes_of(radius.q))) &
                    (dc_exponent < radius.dc);
        chosen = fits ? middle : chosen;
        low = fits ? middle + 1 : low;
        high = fits ? high : middle;
    }
    return chosen;
}

/* A or B: its columns, scaled to the exponent of the result. */
typedef struct {
    Pair first, second;
} Linear;

KERNEL_FN Pair linear_apply(Linear linear, Shape shape, Pair v, Pair plus)
{
    if (shape != SHAPE_FOLDED)
        return pair_mul_add(linear.first, v, plus);
    return pair_scale_add(linear.first, v.x, pair_scale_add(linear.second, v.y, plus));
}

KERNEL_FN OrbitStats stats_over_bla(OrbitStats stats, const BlaArrays *table, Shape shape,
                                    uint32_t index, Bla bla, Linear a, Linear b)
{
    stats.du = linear_apply(a, shape, stats.du, b.first);
    if (shape == SHAPE_FOLDED)
        stats.dv = linear_apply(a, shape, stats.dv, b.second);
    /* Over a BLA the sample sees what the reference sees, and forgets how it differed. */
    OrbitAverages from = table->averages[index];
    OrbitAverages to = table->averages[index + bla.length - 1];
    Real kept = exp2f(AVERAGE_LOG2_MEMORY * (float)(bla.length - 1));
    stats.stripe = (stats.stripe - (Real)from.stripe) * kept + (Real)to.stripe;
    stats.trap = (stats.trap - (Real)from.trap) * kept + (Real)to.trap;
    stats.closest = lanes_min(stats.closest, lanes_of(bla.closest));
    return stats;
}

/* Sets d to A q + B dc, and leaves it plain if the BLA was not worth its cost. */
KERNEL_FN void apply_bla(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                         Variant variant, uint32_t chosen, FloatexpPair q)
{
    const BlaArrays *table = &params->table;
    Bla bla = table->blas[chosen];
    BlaColumn first = table->first_columns[chosen];
    BlaColumn second = variant.shape == SHAPE_FOLDED ? table->second_columns[chosen] : first;

    /* A Julia set has no dc. Its term then sets a floor, below which d becomes exactly 0. */
    Lanes a_exponent = q.exponent + (Real)bla.a_exponent;
    Lanes b_exponent =
        lanes_of(params->julia ? FLOATEXP_ZERO_EXPONENT : params->exponent + (Real)bla.b_exponent);
    Lanes exponent = lanes_max(a_exponent, b_exponent);
    Lanes a_scale = lanes_exp2(a_exponent - exponent);
    Lanes b_scale = lanes_exp2(b_exponent - exponent);
    Linear a = {pair_scale(pair_of(first.a_x, first.a_y), a_scale),
                pair_scale(pair_of(second.a_x, second.a_y), a_scale)};
    Linear b = {pair_scale(pair_of(first.b_x, first.b_y), b_scale),
                pair_scale(pair_of(second.b_x, second.b_y), b_scale)};
    Pair drift = variant.shape == SHAPE_FOLDED
                     ? linear_apply(b, SHAPE_FOLDED, packet->dc, pair_of(0, 0))
                     : pair_mul(b.first, packet->dc);
    packet->d = floatexp_pair(linear_apply(a, variant.shape, q.z, drift), exponent);
    if (variant.details)
        all_stats[STATS_RUNNING] = stats_over_bla(all_stats[STATS_RUNNING], table, variant.shape,
                                                  packet->index, bla, a, b);
    packet->index += bla.length;

    packet_normalise(packet, all_stats, variant);
    Mask tiny = lanes_less(packet->d.exponent, lanes_of(PLAIN_LEAST_EXPONENT));
    if (bla.length < BLA_WORTHWHILE_LENGTH && !(tiny & packet->outcome.running)) {
        packet_shift(packet, all_stats, variant, -packet->d.exponent);
        packet->plain = true;
    }
}

/* One exact step with exponents, and the longest BLA that can follow it, which it returns. Unless
 * `own_square` is NULL, that is the point's Z^2 in place of the table's. */
KERNEL_FN uint32_t floatexp_step(Packet *packet, OrbitStats *all_stats, const KernelParams *params,
                                 Variant variant, FloatexpPoint point,
                                 const OrbitSquare *own_square)
{
    /* The formula is homogeneous, so Z and d can be brought to any common scale. */
    Lanes scale = lanes_max(packet->d.exponent, lanes_of(point.exponent));
    Lanes rescale = lanes_exp2(packet->d.exponent - scale);
    Pair ref = pair_scale(pair_of(point.x, point.y), lanes_exp2(point.exponent - scale));
    Pair d = pair_scale(packet->d.z, rescale);
    Pair z = pair_add(ref, d);
    Lanes norm = pair_norm(z);
    Outcome *outcome = &packet->outcome;

    Mask escaped =
        lanes_less(lanes_of(params->escape_norm), norm * lanes_exp2_capped(scale + scale));
    if (UNLIKELY(escaped & outcome->running)) {
        packet_escape(packet, all_stats, variant, escaped & outcome->running,
                      floatexp_pair(z, scale), rescale);
        if (!outcome->running)
            return 0;
    }
    Mask lost = point.bla_count == ORBIT_END
                    ? ALL_LANES
                    : lanes_less(norm, pair_norm(ref) * params->rebase_ratio);
    lost &= outcome->running;
    Mask willing = lanes_less(norm, pair_norm(d) * WILLING_RATIO);
    if (lost || (packet_parked(packet) && !mask_but(outcome->running, willing))) {
        if (packet_rebase(packet, all_stats, variant, lost, willing, floatexp_pair(z, scale),
                          rescale)) {
            packet_normalise(packet, all_stats, variant);
            point = params->table.floatexp_points[0];
            ref = pair_of(0, 0);
            z = d = packet->d.z;
            scale = packet->d.exponent;
        } else if (!outcome->running) {
            return 0;
        }
    }

    Real higher_powers = (Real)(map_power(params->map, variant.shape) - 1);
    FloatexpPair q =
        floatexp_pair(pair_mul(map_secant(params->map, variant.shape, ref, d), packet->d.z),
                      lanes_fma(scale, lanes_of(higher_powers), packet->d.exponent));
    Pair square = z;
    if (variant.shape == SHAPE_FOLDED) {
        Pair ref_square = own_square && packet->index
                              ? square_over(*own_square, q.exponent)
                              : reference_square(params, packet->index, q.exponent);
        square = pair_add(ref_square, q.z);
        q.z = map_fold_change(params->map, ref_square, q.z);
    }
    if (variant.details) {
        OrbitStats stats = stats_visit(all_stats[STATS_RUNNING], params->detail, z, scale,
                                       packet_time(packet) > 0);
        all_stats[STATS_RUNNING] = stats_step(stats, params->map, variant.shape, z, square, 0);
    }
    Lanes q_exponent = lanes_exponent(pair_size(q.z)) + q.exponent;
    uint32_t chosen = choose_bla(&params->table, packet->index, (int)point.bla_count,
                                 outcome->running, q_exponent, packet->dc_exponent);
    apply_bla(packet, all_stats, params, variant, chosen, q);
    return chosen;
}

typedef enum {
    WALK_DONE,
    WALK_MORE,
    WALK_STARVED, /* it has outrun the part of the reference that is computed */
} WalkState;

/* Does a bounded piece of the work. */
KERNEL_FN WalkState packet_advance(Packet *packet, OrbitStats *all_stats,
                                   const KernelParams *params, Variant variant)
{
    for (int rounds = 0; rounds < ROUNDS_A_PIECE && packet->outcome.running;) {
        if (!packet->plain)
            packet_normalise(packet, all_stats, variant);
        for (; !packet->plain && packet->outcome.running && rounds < ROUNDS_A_PIECE; rounds++) {
            FloatexpPoint point = params->table.floatexp_points[packet->index];
            if (UNLIKELY(point.bla_count == ORBIT_FRONTIER)) {
                if (!params->table.final)
                    return WALK_STARVED;
                packet_give_up(packet, all_stats, variant);
                return packet->outcome.running ? WALK_MORE : WALK_DONE;
            }
            /* Both hold already. Saying so spares a GPU the tests of them in the step. */
            packet->outcome.running = mask_not_empty(packet->outcome.running);
            packet->plain = false;
            packet->effort += FLOATEXP_EFFORT;
            floatexp_step(packet, all_stats, params, variant, point, NULL);
            packet_review(packet, all_stats, params, variant);
        }
        if (packet->plain && packet->outcome.running) {
            plain_steps(packet, all_stats, params, variant);
            packet->effort += packet->plain ? PLAIN_EFFORT : FLOATEXP_EFFORT;
            packet_review(packet, all_stats, params, variant);
            rounds++;
        }
    }
    return packet->outcome.running ? WALK_MORE : WALK_DONE;
}
