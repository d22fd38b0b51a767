/* Direct iteration, for views that the float type resolves by itself. */
#pragma once

#include "kernel/walk/outcome.h"

/* A CPU hides the latency of one vector behind others; a GPU has other warps for that. */
#define STRANDS (LANE_COUNT > 1 ? 4 : 1)
/* Steps between tests for escape. A lane that fails one keeps its z from before the batch, and
 * repeats those steps one by one at the very end, together with the other lanes. */
#define BATCH 16
#define MOST_BATCHES_A_PIECE 512

typedef struct {
    Outcome outcome;
    Pair z, c;
    Pair mark;        /* an earlier z: coming back to it shows a cycle */
    Lanes last_steps; /* taken in the batch of its escape */
} Strand;

typedef struct {
    Strand strands[STRANDS];
    int64_t steps, next_mark;
} DirectWalk;

KERNEL_FN Mask in_cardioid_or_bulb(Pair c)
{
    Pair from_cusp = pair(c.x - (Real)0.25, c.y);
    Lanes norm = pair_norm(from_cusp);
    return lanes_less(norm * (norm + from_cusp.x), c.y * c.y * (Real)0.25) |
           lanes_less(pair_norm(pair(c.x + 1, c.y)), lanes_of((Real)0.0625));
}

KERNEL_FN void direct_start(DirectWalk *walk, Trace *traces, const Task *task, Variant variant,
                            Cell corner)
{
    walk->steps = walk->next_mark = 0;
    UNROLL
    for (int i = 0; i < STRANDS; i++) {
        Strand *strand = &walk->strands[i];
        Pair position;
        outcome_start(&strand->outcome, task,
                      cell_add(corner, cell_in_square((uint32_t)(i * LANE_COUNT))), &position);
        strand->z = task->julia ? position : pair_of(0, 0);
        strand->c = task->julia ? pair_of(task->parameter.x, task->parameter.y) : position;
        strand->mark = strand->z;
        strand->last_steps = lanes_of(0);
        if (variant.details)
            traces[i] = trace_start(task->julia);
        else if (variant.shape == SHAPE_QUADRATIC && !task->julia)
            outcome_prove_inside(&strand->outcome, in_cardioid_or_bulb(position));
    }
}

/* Takes `lanes` through a batch, testing before every step. Returns those that escaped. */
KERNEL_FN Mask strand_careful_batch(Strand *strand, Trace *trace, const Task *task, Variant variant,
                                    Mask lanes, bool moved)
{
    Mask live = lanes;
    Pair z = strand->z;
    Lanes steps = lanes_of(0);
    UNROLL_ON_GPU
    for (int k = 0; k < BATCH; k++) {
        live &= ~lanes_less(lanes_of(task->escape_norm), pair_norm(z));
        if (!live)
            break;
        if (variant.details) {
            Trace next = trace_visit(*trace, task->detail, z, lanes_of(0), moved || k > 0);
            next =
                trace_step(next, task->map, variant.shape, z, pair_mul(z, z), task->julia ? 0 : 1);
            *trace = trace_select(live, next, *trace);
        }
        z = pair_select(live, map_step(task->map, variant.shape, z, strand->c), z);
        steps = lanes_select(live, steps + 1, steps);
    }
    strand->z = z;
    strand->last_steps = lanes_select(lanes, steps, strand->last_steps);
    return lanes & ~live;
}

/* Whether any lane still runs once those that have come back to their mark are retired. */
KERNEL_FN Mask strand_retire_cycles(Strand *strand, const Task *task)
{
    Lanes moved = pair_distance(strand->z, strand->mark);
    outcome_prove_inside(&strand->outcome, lanes_less(moved, lanes_of(task->cycle_tolerance)) &
                                               strand->outcome.running);
    return strand->outcome.running;
}

KERNEL_FN bool direct_is_careful(const Task *task, Variant variant)
{
    return variant.details || task->may_return;
}

KERNEL_FN bool direct_careful_batches(DirectWalk *walk, Trace *traces, const Task *task,
                                      Variant variant, int batches)
{
    Mask running = 0;
    for (int i = 0; i < STRANDS; i++) {
        Strand *strand = &walk->strands[i];
        for (int batch = 0; batch < batches && strand->outcome.running; batch++) {
            int64_t steps = walk->steps + (int64_t)batch * BATCH;
            Mask escaped = strand_careful_batch(strand, &traces[i], task, variant,
                                                strand->outcome.running, steps > 0);
            outcome_escape(&strand->outcome, escaped, steps);
            strand_retire_cycles(strand, task);
        }
        running |= strand->outcome.running;
    }
    return running;
}

KERNEL_FN bool direct_quick_batches(DirectWalk *walk, const Task *task, Shape shape, int batches)
{
    for (int batch = 0; batch < batches; batch++) {
        Pair z[STRANDS];
        UNROLL
        for (int i = 0; i < STRANDS; i++)
            z[i] = walk->strands[i].z;
        UNROLL_ON_GPU
        for (int k = 0; k < BATCH; k += 2) {
            UNROLL
            for (int i = 0; i < STRANDS; i++)
                z[i] = map_two_steps(task->map, shape, z[i], walk->strands[i].c);
        }
        Mask running = 0;
        UNROLL
        for (int i = 0; i < STRANDS; i++) {
            Strand *strand = &walk->strands[i];
            /* By now an escaped z may be infinite or NaN, which is not less than anything. */
            Mask stayed = lanes_less(pair_norm(z[i]), lanes_of(task->stay_norm));
            Mask escaped = strand->outcome.running & ~stayed;
            if (escaped)
                outcome_escape(&strand->outcome, escaped, walk->steps + (int64_t)batch * BATCH);
            if (LANE_COUNT == 1 && escaped)
                return false;
            strand->z = pair_select(strand->outcome.running, z[i], strand->z);
            running |= strand_retire_cycles(strand, task);
        }
        if (!running)
            return false;
    }
    return true;
}

/* Does a bounded piece of the work. Returns whether there is more. */
KERNEL_FN bool direct_advance(DirectWalk *walk, Trace *traces, const Task *task, Variant variant)
{
    bool marking = walk->steps >= walk->next_mark;
    if (marking)
        walk->next_mark = walk->steps + walk->steps / 2 + (int64_t)4 * BATCH;
    Mask running = 0;
    UNROLL
    for (int i = 0; i < STRANDS; i++) {
        running |= walk->strands[i].outcome.running;
        if (marking)
            walk->strands[i].mark = walk->strands[i].z;
    }
    if (!running)
        return false;

    int64_t goal = walk->next_mark < task->limit ? walk->next_mark : task->limit;
    uint64_t needed = (uint64_t)(goal - walk->steps) / BATCH + 1;
    int batches = needed < MOST_BATCHES_A_PIECE ? (int)needed : MOST_BATCHES_A_PIECE;
    bool more = direct_is_careful(task, variant)
                    ? direct_careful_batches(walk, traces, task, variant, batches)
                    : direct_quick_batches(walk, task, variant.shape, batches);
    walk->steps += (int64_t)batches * BATCH;
    return more && walk->steps <= task->limit;
}

KERNEL_FN void direct_finish(DirectWalk *walk, Trace *traces, const Task *task, Variant variant)
{
    for (int i = 0; i < STRANDS; i++) {
        Strand *strand = &walk->strands[i];
        if (!direct_is_careful(task, variant))
            strand_careful_batch(strand, &traces[i], task, variant, strand->outcome.escaped, true);
        outcome_write(&strand->outcome, task, variant, strand->z, strand->last_steps, &traces[i]);
    }
}
