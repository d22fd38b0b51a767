/* Guesses the coming stretch of an orbit, in doubles, for shooting.h to correct.
 *
 * After a pass near 0 an orbit repeats the orbit of 0, its guide, which is often its own beginning.
 * So it is followed as a pixel would be: as an offset from the guide, with rebasing. That holds for
 * as long as the error keeps well below the nearest that the orbit comes to 0. */
#pragma once

#include "orbit/shooting.h"

/* A piece has at least so many steps. */
#define LEAST_PIECE_STEPS 32

typedef struct {
    const FloatexpComplex *points;
    uint32_t length;
    /* The steps, in order, at which all the digits are known. */
    const uint64_t *checkpoints;
    size_t checkpoint_count;
} Guide;

/* The first of them that is not below `step`, or their count. */
size_t guide_checkpoint_from(const Guide *guide, uint64_t step);

/* Sizes are as in shooting.h. */
typedef struct {
    int power;
    Guide guide;
    uint32_t index;         /* in the guide, of the first point */
    FloatexpComplex offset; /* of that point from there */
    double gain;            /* at that point */
    double nearest;         /* the least miss so far */
    /* It stops before a point has less than these, or is further out. */
    double least_gain, least_miss, escape_radius;
    /* It stops at the first piece that ends after `enough` steps, or else at `most`. */
    uint32_t enough, most;
} ForecastDesc;

#define NO_CHECKPOINT SIZE_MAX

/* It starts at a checkpoint of the guide plus the offset, or else at the offset alone. */
typedef struct {
    PieceSurvey survey;
    size_t checkpoint;
    FloatexpComplex offset;
} GuessedPiece;

/* Starts zeroed, and keeps its array for the next. */
typedef struct {
    GuessedPiece *pieces;
    size_t count, capacity;
    PieceSurvey whole;
    double end_gain, error;
    bool blocked; /* the next step cannot be guessed from here */
} Forecast;

void forecast_make(Forecast *forecast, const ForecastDesc *desc);
void forecast_release(Forecast *forecast);
