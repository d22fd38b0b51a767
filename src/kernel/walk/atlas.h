/* Strays forget where they came from: each wanders over the same Julia set. So one table of the
 * plane serves them all, and takes each that has just been rebased through hundreds of steps at
 * once. See docs/deep-zoom.md. */
#pragma once

#include "kernel/walk/stray.h"

#define ATLAS_OUTER_EXPONENT 1 /* ring 0 has the offsets whose size has this exponent */
#define ATLAS_LEAST_GAIN 32    /* steps, which take about as long as reading a cell */

/* A cell's polynomial is in u, the offset from the cell's middle over the cell's radius, and v, the
 * same for dc and the lattice. Row j has the terms in v^j, and this is the place of u^(degree - j)
 * v^j. */
KERNEL_FN int atlas_term(int degree, int j)
{
    return j * (2 * ATLAS_ORDER + 3 - j) / 2 + degree - j;
}

KERNEL_FN Pair lattice_dc(const KernelParams *params)
{
    Real unit = params->julia ? 0 : params->unit;
    return pair_of(params->origin.x * unit, params->origin.y * unit);
}

KERNEL_FN Pair atlas_read(const KernelParams *params, Indices cells, size_t offset)
{
    return gather_pairs(params->handover.atlas, sizeof(AtlasCell), cells, offset);
}

KERNEL_FN Pair atlas_evaluate(const KernelParams *params, Indices cells, Mask lanes, Pair u, Pair v)
{
    const Lanes rows = atlas_read(params, cells, offsetof(AtlasCell, rows)).x;
    Pair sum = pair_of(0, 0);
    UNROLL
    for (int j = ATLAS_ORDER; j >= 0; j--) {
        if (j > 0 && !(lanes_less(lanes_of((Real)j), rows) & lanes))
            continue;
        Pair row = pair_of(0, 0);
        UNROLL
        for (int degree = ATLAS_ORDER; degree >= j; degree--) {
            Pair term = atlas_read(params, cells,
                                   offsetof(AtlasCell, terms) +
                                       sizeof(FloatPoint) * (size_t)atlas_term(degree, j));
            row = degree == ATLAS_ORDER ? term : pair_mul_add(row, u, term);
        }
        sum = pair_mul_add(sum, v, row);
    }
    return sum;
}

/* Returns the column or row for a part of d that is in cells' widths, and makes that a part of u.
 */
KERNEL_FN Lanes atlas_line(Lanes *part, Lanes side)
{
    const Real rounder = (Real)1.5 * WHOLE_SHIFTER;
    Lanes middle = (side - 1) / 2;
    Lanes line = lanes_min(*part + middle + rounder - rounder, side - 1);
    *part = (*part - (line - middle)) * (Real)M_SQRT2;
    return line;
}

/* After a batch, which began with a `restart` of 0. Of the lanes that were rebased in it, returns
 * those whose cell took them well beyond the batch, and by how many steps. */
KERNEL_FN Mask atlas_jump(Strays *strays, const KernelParams *params, Shape shape, Mask running,
                          Lanes *gained)
{
    *gained = lanes_of(0);
    if (shape == SHAPE_FOLDED || !params->handover.atlas)
        return 0;
    Lanes exponent = lanes_exponent(pair_size(strays->restart));
    Lanes ring = ATLAS_OUTER_EXPONENT - exponent;
    Mask covered = running & mask_and(lanes_less(lanes_of(-1), ring),
                                      lanes_less(ring, lanes_of(params->atlas_rings)));
    if (!covered)
        return 0;
    covered = mask_not_empty(covered);
    Mask fine = lanes_less(ring, lanes_of(ATLAS_FINE_RINGS));
    Lanes side = lanes_select(fine, lanes_of(ATLAS_FINE_SIDE), lanes_of(ATLAS_COARSE_SIDE));
    Pair u = pair_scale(strays->restart, lanes_exp2(-exponent) * side / 4);
    Lanes column = atlas_line(&u.x, side);
    Lanes row = atlas_line(&u.y, side);
    Lanes number = ATLAS_FINE_CELLS + ((ring - ATLAS_FINE_RINGS) * side + row) * side + column;
    Indices cells = indices_of(lanes_select(covered, number, lanes_of(0)));

    Pair head = atlas_read(params, cells, offsetof(AtlasCell, length));
    Lanes further = head.x + 1 - indices_value(strays->index);
    Mask jumping = covered & lanes_less(lanes_of(ATLAS_LEAST_GAIN), further);
    if (!jumping)
        return 0;
    jumping = mask_not_empty(jumping);
    Pair middle = lattice_dc(params);
    Pair v = pair_scale(pair(strays->dc.x - middle.x, strays->dc.y - middle.y),
                        lanes_of(params->per_dc_radius));
    strays->d = pair_select(jumping, atlas_evaluate(params, cells, jumping, u, v), strays->d);
    strays->index = indices_of(lanes_select(jumping, head.y, indices_value(strays->index)));
    *gained = further;
    return jumping;
}
