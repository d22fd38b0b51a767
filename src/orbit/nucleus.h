/* Newton's method (Newton-Raphson) for the nucleus of a minibrot: the c for which the orbit of 0
 * returns to 0. */
#pragma once

#include "orbit/tangent_orbit.h"

/* How much finer than the minibrot its nucleus is placed: 15 digits, and room for skew. */
#define NUCLEUS_SPARE_BITS 128

/* A nucleus has a gain above 1. An orbit that has contracted this much has a shorter period. */
#define LOG2_CLOSED_GAIN (-16)
#define NUCLEUS_STAGE "Closing in on the nucleus"

typedef struct {
    MpComplex c;
    uint64_t period;
    double log2_size;  /* relative to the whole set */
    Jacobian jacobian; /* of z by c, after one period */
    bool bulb;         /* a satellite component, rather than a primitive one */
} Nucleus;

typedef enum { NUCLEUS_FOUND, NUCLEUS_LOST, NUCLEUS_STOPPED } NucleusResult;

/* Moves `nucleus->c`, which gains precision as it goes, from a first guess to a nucleus whose
 * period is `nucleus->period`. The search is lost if it takes
 * a step longer than 2^log2_reach. Only NUCLEUS_STOPPED sets the error. */
NucleusResult nucleus_refine(Nucleus *nucleus, Map map, double log2_reach, const Monitor *monitor,
                             Error *err);
