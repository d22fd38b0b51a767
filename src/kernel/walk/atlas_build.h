/* Fills in the atlas. A lane iterates a whole cell, for every c of the lattice at once, as a
 * polynomial in two variables, for as long as that is exact. */
#pragma once

#include "kernel/walk/atlas.h"
#include "kernel/walk/squares.h"

/* Steps between two tests of the series. An odd number spreads the strays' places in the orbit over
 * all the banks of a GPU's shared memory. */
#define ATLAS_ROUND 9
#define ATLAS_ROUNDS_A_PIECE 8
#define ATLAS_MOST_STEPS 4096 /* a GPU waits for the slowest cell */
/* Of a fine cell's radius: how far the neglected terms may move a sample. That is less than 2^-17
 * of its d, or what some dozens of plain steps may lose by rounding. */
#define ATLAS_TOLERANCE 0x1p-14
#define ATLAS_NEGLIGIBLE_ROW 0x1p-20 /* of the slope */
#define ATLAS_LEAST_SLOPE 0x1p-70    /* so that no term that matters underflows */
/* A cell that has come this far from 0 is about to escape. */
#define ATLAS_MOST_Z 4

typedef struct {
    Strays middle;
    Pair terms[ATLAS_TERMS]; /* of d, but for the constant, which is the middle's */
    Lanes move;              /* that the neglected terms amount to, in radii */
    Lanes neglect;
    Real tolerance;
    uint32_t first, steps;
    Mask running;
} AtlasWalk;

/* How many rows of the terms count. */
KERNEL_FN Lanes atlas_rows(const Pair *terms)
{
    const Lanes negligible = pair_size(terms[atlas_term(1, 0)]) * (Real)ATLAS_NEGLIGIBLE_ROW;
    Lanes rows = lanes_of(1);
    UNROLL
    for (int j = 1; j <= ATLAS_ORDER; j++) {
        Lanes size = lanes_of(0);
        UNROLL
        for (int degree = j; degree <= ATLAS_ORDER; degree++)
            size += pair_size(terms[atlas_term(degree, j)]);
        rows = lanes_select(lanes_less(negligible, size), lanes_of((Real)(j + 1)), rows);
    }
    return rows;
}

KERNEL_FN void atlas_write(const AtlasWalk *walk, const KernelParams *params, Mask lanes)
{
    if (!lanes)
        return;
    const Lanes rows = atlas_rows(walk->terms);
    FOR_LANES (lane, lanes) {
        AtlasCell *cell = &params->handover.atlas[walk->first + (uint32_t)lane];
        cell->length = (float)walk->steps;
        cell->index = (float)LANE(walk->middle.index, lane);
        cell->rows = LANE(rows, lane);
        const int count = atlas_term((int)cell->rows, (int)cell->rows);
        UNROLL_ON_GPU
        for (int k = 0; k < ATLAS_TERMS; k++) {
            Pair term = k ? walk->terms[k] : walk->middle.d;
            cell->terms[k].x = k < count ? LANE(term.x, lane) : 0;
            cell->terms[k].y = k < count ? LANE(term.y, lane) : 0;
        }
    }
}

/* Takes a vector of cells, from number `first` on. */
KERNEL_FN void atlas_start(AtlasWalk *walk, const KernelParams *params, uint32_t first)
{
    memset(walk, 0, sizeof *walk);
    const bool fine = first < ATLAS_FINE_CELLS;
    const int side = fine ? ATLAS_FINE_SIDE : ATLAS_COARSE_SIDE;
    const int number = (int)first - (fine ? 0 : ATLAS_FINE_CELLS);
    const int ring = number / (side * side) + (fine ? 0 : ATLAS_FINE_RINGS);
    const Real hole = (Real)side / 4;
    const Lanes width = lanes_exp2(lanes_of((Real)(ATLAS_OUTER_EXPONENT - ring))) / hole;
    Pair place = pair_of(0, 0);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        LANE(place.x, lane) = (Real)(2 * ((number + lane) % side) + 1 - side) / 2;
        LANE(place.y, lane) = (Real)(2 * ((number + lane) / side % side) + 1 - side) / 2;
    }
    walk->first = first;
    walk->tolerance = (Real)side * (Real)(ATLAS_TOLERANCE / ATLAS_FINE_SIDE);
    walk->middle.d = pair_scale(place, width);
    walk->middle.dc = lattice_dc(params);
    walk->middle.index += 1;
    walk->terms[atlas_term(1, 0)].x = width * (Real)M_SQRT1_2;
    walk->running = lanes_less(lanes_of(hole), pair_size(place));
    atlas_write(walk, params, mask_but(ALL_LANES, walk->running));
}

/* Multiplies a by b, but for the constant term. If they are the same, each product is made once. */
KERNEL_FN void atlas_multiply(Pair *a, const Pair *b, bool same)
{
    UNROLL
    for (int degree = ATLAS_ORDER; degree > 0; degree--) {
        UNROLL
        for (int j = 0; j <= degree; j++) {
            Pair sum = pair_mul(b[0], a[atlas_term(degree, j)]);
            UNROLL
            for (int m = 1; m <= degree; m++) {
                UNROLL
                for (int l = 0; l <= m; l++) {
                    int of_b = atlas_term(m, l);
                    int of_a = atlas_term(degree - m, j - l);
                    if (l > j || j - l > degree - m || (same && of_b > of_a))
                        continue;
                    Lanes share = lanes_of(same && of_b == of_a ? (Real)0.5 : 1);
                    sum = pair_mul_add(pair_scale(b[of_b], share), a[of_a], sum);
                }
            }
            a[atlas_term(degree, j)] = same ? pair_add(sum, sum) : sum;
        }
    }
}

/* Takes the terms through a step from the middle's z. */
KERNEL_FN void atlas_step_terms(Pair *terms, const KernelParams *params, Shape shape, Pair z)
{
    terms[0] = z;
    if (shape == SHAPE_QUADRATIC) {
        atlas_multiply(terms, terms, true);
    } else {
        Pair base[ATLAS_TERMS];
        memcpy(base, terms, sizeof base);
        const int power = params->map.power;
        int bit = 1;
        while (4 * bit <= power)
            bit *= 2;
        for (; bit > 0; bit /= 2) {
            atlas_multiply(terms, terms, true);
            terms[0] = pair_mul(terms[0], terms[0]);
            if (power & bit) {
                atlas_multiply(terms, base, false);
                terms[0] = pair_mul(terms[0], z);
            }
        }
    }
    terms[atlas_term(1, 1)].x += params->dc_radius;
}

/* The products that a step leaves out move the samples by about this many radii, times its bend. */
KERNEL_FN Lanes atlas_neglect(const Pair *terms)
{
    Lanes per_slope = 1 / pair_size(terms[atlas_term(1, 0)]);
    Lanes sizes[ATLAS_ORDER + 1];
    UNROLL
    for (int degree = 1; degree <= ATLAS_ORDER; degree++) {
        sizes[degree] = lanes_of(0);
        UNROLL
        for (int j = 0; j <= degree; j++)
            sizes[degree] =
                lanes_fma(pair_size(terms[atlas_term(degree, j)]), per_slope, sizes[degree]);
    }
    Lanes neglect = lanes_of(0);
    Lanes higher = lanes_of(0);
    UNROLL
    for (int degree = 1; degree <= ATLAS_ORDER; degree++) {
        higher += sizes[ATLAS_ORDER + 1 - degree];
        neglect = lanes_fma(sizes[degree], higher, neglect);
    }
    return neglect / 2;
}

/* Returns the lanes whose series still holds after it. */
KERNEL_FN Mask atlas_round(AtlasWalk *walk, const KernelParams *params, Shape shape)
{
    const Pair *slope = &walk->terms[atlas_term(1, 0)];
    Lanes bends = lanes_of(0);
    Mask holds = ALL_LANES;
    prefetch_points(params, walk->middle.index, 0);
    for (int k = 0; k < ATLAS_ROUND; k++) {
        Pair z =
            stray_step(&walk->middle, params, shape, reference_point(params, walk->middle.index));
        holds &= mask_and(pair_is_within(z, ATLAS_MOST_Z),
                          lanes_less(lanes_of((Real)ATLAS_LEAST_SLOPE), pair_size(*slope)));
        bends += pair_size(*slope) / pair_size(z);
        atlas_step_terms(walk->terms, params, shape, z);
    }
    bends *= (Real)(map_power(params->map, shape) - 1);
    Lanes neglect = atlas_neglect(walk->terms);
    walk->move = lanes_fma(bends, neglect + walk->neglect, walk->move);
    walk->neglect = neglect;
    walk->steps += ATLAS_ROUND;
    return holds & mask_and(lanes_less(walk->move, lanes_of(walk->tolerance)),
                            lanes_less(bends, lanes_of(1)));
}

/* Does a bounded piece of the work. Returns whether there is more. */
KERNEL_FN bool atlas_advance(AtlasWalk *walk, const KernelParams *params, Shape shape)
{
    for (int rounds = 0; rounds < ATLAS_ROUNDS_A_PIECE && walk->running; rounds++) {
        AtlasWalk next = *walk;
        Mask holds = walk->steps < ATLAS_MOST_STEPS ? atlas_round(&next, params, shape) : 0;
        atlas_write(walk, params, mask_but(walk->running, holds));
        next.running &= holds;
        *walk = next;
    }
    return walk->running != 0;
}
