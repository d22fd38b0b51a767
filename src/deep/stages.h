/* What the stages of a deep program share. A sample takes plain steps for as long as nothing
 * happens, and wide ones for all else. Once it is far from the reference it takes direct steps. */
#pragma once

#include "deep/evaluator.h"

#define GOES_ON (-1)
/* An offset above this share of z, or of 1, is no more precise than z itself. */
#define FAR_SHARE 0.5

/* Brent's cycle detection. */
typedef struct {
    QuantityVariable *states;
    Variable effort, patience; /* since the checkpoint, and until the next */
} Checkpoint;

typedef struct {
    Sources sources;
    Builder *b;
    const Model *model;
    const Job *job;
    bool watched; /* whether the samples' rounding is followed */
    int shifts;   /* for how many a register is kept */

    Variable index;              /* the record */
    Variable sizes[MOST_BOUNDS]; /* after the last step */
    Variable verdict;            /* the bound that ends the orbit with the next step, or GOES_ON */
    Variable budget;             /* of plain or direct steps, before the next review */
    Variable granted;            /* what that was at first */

    Checkpoint checkpoint; /* of wide steps */
    Variable checkpoint_index;
    Variable echo; /* the real part of its offset in z, by which plain steps know it */

    /* The move of the sample, in steps of the lattice, that all its rounding amounts to; and how
     * much of that is harmless. */
    Variable loss, allowance;

    int stretch, plain, wide[FORMULA_MAX_PHASES], direct[FORMULA_MAX_PHASES],
        ending[FORMULA_MAX_PHASES];
    int departure, lost, undecided;
} Stages;

/* What an error in z is weighed against. */
static inline Value scale_of(Builder *b, Cx z)
{
    return op_max(b, taxicab(b, z), op_real(b, 1));
}

static inline Value load_int(Stages *stages, DeepArray array, Value record, int field)
{
    return op_load(stages->b, TYPE_INT, stages->sources.arrays[array], record, field);
}

/* The caller frees its states. */
Checkpoint checkpoint_new(Stages *stages);

/* The new value of every register that is kept, which the caller frees. */
Quantity *stages_evaluate(Stages *stages, Evaluator *evaluator, const Form *form, int states);
void stages_keep_sizes(Stages *stages, Evaluator *evaluator, const Form *form);
void stages_commit(Stages *stages, const Quantity *next, int states);
/* The first bound that is passed, or the count of them if none is. */
Value stages_verdict(Stages *stages, Evaluator *evaluator, const Form *form);
/* Sends the sample to the stage for its phase. */
void stages_dispatch(Stages *stages, Value phase, const int *targets);
/* Counts the steps that were taken on the budget, and stops at the limit. Returns whether it is
 * time for a new checkpoint. */
Value stages_review(Stages *stages, const Checkpoint *checkpoint);
void stages_grant(Stages *stages, const Checkpoint *checkpoint);

/* Takes in the rounding of a step that has led to `next`, where z is of size `scale`. Returns
 * whether the sample is lost. */
Value watch_rounding(Stages *stages, Quantity *next, Quantity noise, Value scale);
/* Whether rounding z to a plain number would move the sample too far. */
Value is_finer_than_plain(Stages *stages, Value scale);
void watch_begin(Stages *stages, double leniency);

/* The stretches of plain steps that need no test, and the plain steps that do. */
void write_plain_stages(Stages *stages);

/* Ends a stage by starting the sample without a reference. */
void direct_start(Stages *stages);
/* The departure from the reference, the direct steps and the endings. */
void write_direct_stages(Stages *stages);

/* Takes the longest BLA that begins at the record `index`, from the offsets and derivatives in
 * `next`, which are normalised. Returns its length. */
Value take_longest_skip(Stages *stages, Value index, Quantity *next);
/* Whether the offsets are within the radii of a BLA. */
Value is_within_radii(Stages *stages, const Quantity *registers, Value skip);
