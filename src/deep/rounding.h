/* When a sample's rounding matters. Rounding adds to z an error that later steps magnify just as
 * they do the derivative, so the ratio of the two says how far the sample has in effect been moved.
 */
#pragma once

#include "kernel/job.h"

/* Rounding is harmless while it moves the sample by less than this share of its spacing, or z by
 * less than this share of itself, or of the shortest step that a test looks for. */
#define HARMLESS_MOVE 0x1p-6
#define HARMLESS_ERROR 0x1p-8
/* Such a test does not scale with z, so its share grows with z only this far. */
#define LARGEST_SETTLING_SCALE 16
/* Each rounding adds at least this share of itself, as if they added up like a random walk. */
#define ACCUMULATION 0x1p-6
/* A sample's surroundings have been spread over the whole plane when its derivative is this many
 * times z. Whatever it does from there, one of those points does too. */
#define SPREAD_OUT 256
/* The derivative is kept above this share of the rounding, so that their ratio stays in range. */
#define LEAST_SLOPE 0x1p-14

/* The derivative is by a step to the right, which in a stretched view may be the longer one. */
static inline double harmless_move(const Job *job)
{
    return HARMLESS_MOVE * M_SQRT2 * job_least_step(job) / hypot(job->right.x, job->right.y);
}

/* Follows one sample on the host. All is in log2, and for a unit of rounding of 1. */
typedef struct {
    double loss;
    double needed; /* the bits of mantissa at which it would have come to no harm */
    bool spread_out;
} RoundingWatch;

#define NEW_ROUNDING_WATCH ((RoundingWatch){-INFINITY, 0, false})

/* The bits that it needs if later steps make its error as plain as its move. */
static inline double rounding_bits_if_spread(const RoundingWatch *watch, const Job *job)
{
    return watch->loss - log2(harmless_move(job)) - 1;
}

/* Takes in a step: the log2 of its noise, of the new derivative and of the new z. */
static inline void rounding_take_step(RoundingWatch *watch, const Job *job, double finest,
                                      double noise, double slope, double z)
{
    if (watch->spread_out || !isfinite(noise + z) || !(slope > -INFINITY))
        return;
    double move = noise - slope;
    watch->loss = fmax(watch->loss, move);
    watch->loss += log2(1 + ACCUMULATION * exp2(move - watch->loss));
    double scale = fmin(fmax(z, 0), finest < 1 ? log2(LARGEST_SETTLING_SCALE) : INFINITY);
    double for_error = watch->loss + slope - scale - log2(HARMLESS_ERROR * finest);
    watch->needed = fmax(watch->needed, fmin(rounding_bits_if_spread(watch, job), for_error - 1));
    watch->spread_out = slope > fmax(z, 0) + log2(SPREAD_OUT);
}
