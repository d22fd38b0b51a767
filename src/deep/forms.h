/* A step of a recurrence as a sample takes it: directly, or as an offset from the reference. */
#pragma once

#include "deep/asymptotes.h"
#include "deep/offsets.h"
#include "deep/recurrence.h"

typedef struct {
    Expr *next; /* for each register */
    /* As in Step. */
    Expr ends, may_end;
    Expr passed[MOST_BOUNDS], sizes[MOST_BOUNDS];
    Expr measured[MOST_BOUNDS][SHIFTS]; /* with its derivatives; if it is direct */
    Expr noise; /* the sizes of all that was rounded on the way to the new state */

    /* If it is perturbed. */
    Guards guards;
    Expr strays;   /* a truth: an offset is too large for its series */
    Expr branches; /* a truth: the sample has taken another branch than the reference */
} Form;

/* `step` is NULL for the start. In a direct form a register holds the state itself. */
Form form_direct(Recurrence *recurrence, const Step *step);
Form form_perturbed(Recurrence *recurrence, const Step *step);
/* From a direct register to an offset from the asymptotic value. */
Form form_returning(Recurrence *recurrence, Asymptote asymptote);
void form_release(Form *form);

static inline int register_of(int state, Shift shift)
{
    return state * SHIFTS + (int)shift;
}
