/* Nuclei of a typed formula: the pixels whose orbit comes back to its start, a critical point. */
#pragma once

#include "deep/tangent.h"
#include "orbit/nucleus.h"

/* A hybrid's periods are multiples of this: the steps after which its phases repeat. */
int nucleus_stride(const Model *model);

/* The order of the pixel's start as a critical point: 2 for z^2, and 1 if it is none. Sets `scale`
 * to log2 of the coefficient of that power. */
int start_order(const Model *model, const MpComplex *pixel, double *scale);

/* As nucleus_refine. */
NucleusResult typed_nucleus_refine(Nucleus *nucleus, const Model *model, double log2_reach,
                                   const Monitor *monitor, Error *err);
