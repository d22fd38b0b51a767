/* For the stages in which each lane takes a whole square of samples. */
#pragma once

#include "kernel/walk/lanes_index.h"
#include "kernel/walk/packet.h"

typedef struct {
    uint32_t first; /* the number of the first lane's square */
    Mask present;
} Squares;

KERNEL_FN bool square_is_wanted(const KernelParams *params, FieldCell corner)
{
    for (uint32_t i = 0; params->wanted && i < SQUARE_SAMPLES; i++) {
        FieldCell cell = cell_add(corner, cell_in_square(i));
        if (cell.x < params->field.width && cell.y < params->field.rows &&
            params->wanted[cell_slot(params, cell)])
            return true;
    }
    return !params->wanted;
}

/* Gives the lanes `count` squares from number `first` on, and their middles in units of
 * 2^exponent. Returns those that are worth any work. */
KERNEL_FN Mask squares_place(Squares *squares, const KernelParams *params, Shape shape,
                             uint32_t first, uint32_t count, Pair *middle)
{
    Pair steps = pair_of(0, 0);
    Mask wanted = 0;
    squares->first = first;
    squares->present = 0;
    for (int lane = 0; lane < LANE_COUNT && lane < (int)count; lane++) {
        FieldCell corner = sample_cell(params, (first + (uint32_t)lane) * SQUARE_SAMPLES);
        RealPoint point = square_middle(params, corner);
        LANE(steps.x, lane) = point.x;
        LANE(steps.y, lane) = point.y;
        squares->present |= mask_of(lane, true);
        wanted |= mask_of(lane, square_is_wanted(params, corner));
    }
    *middle = lattice_position(params, steps);
    if (shape == SHAPE_QUADRATIC && !params->julia)
        return mask_but(wanted, is_plainly_inside(params, *middle));
    return wanted;
}

/* To be called at every `step`. Squares are too few to hide a GPU's wait for memory, so the threads
 * of a warp fetch the points ahead of them together. */
KERNEL_FN void prefetch_points(const KernelParams *params, Indices index, int step)
{
#ifdef __CUDA_ARCH__
    if (step % 32 == 0)
        asm volatile("prefetch.global.L1 [%0];" ::"l"(
            __cvta_generic_to_global(params->table.points + index + 2 * (threadIdx.x % 32))));
#else
    (void)params;
    (void)index;
    (void)step;
#endif
}
