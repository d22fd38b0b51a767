/* Perturbation of expressions: how much a sample's value differs from the reference's, written so
 * that nothing cancels. Offsets are expanded in powers, whose coefficients are expressions of the
 * reference alone. So what cancels at a critical point does so in long arithmetic. */
#pragma once

#include "deep/expr.h"

typedef enum {
    GUARD_SMALL, /* the offset is no larger than SMALL_ARGUMENT */
    GUARD_SIGN,  /* the margin plus the offset is negative just if the margin is */
    GUARD_ZERO,  /* or zero */
} GuardKind;

/* What has to be true of a sample for it to behave as the reference does. */
typedef struct {
    GuardKind kind;
    Expr margin, offset;
    bool of_test; /* a sample that fails it may still be perturbed, but cannot skip the step */
} Guard;

/* Starts zeroed, and its owner frees `items`. */
typedef struct {
    Guard *items;
    int count;
} Guards;

typedef struct Perturber Perturber;

/* For the step that gives `next`, of which the first `moving_count` states have offsets. It adds to
 * `guards` as it goes. */
Perturber *perturber_create(ExprPool *pool, const Expr *next, int moving_count, Guards *guards);
void perturber_destroy(Perturber *perturber);

/* The offset of one of `next`, in the registers and the shift. */
Expr perturber_offset(Perturber *perturber, Expr e);
/* The sample's own value of a test, or of a part of one. Unless it is `exact`, a comparison is good
 * only to the rounding of its sides. */
Expr perturber_value(Perturber *perturber, Expr e, bool exact);
