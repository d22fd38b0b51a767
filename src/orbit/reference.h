/* A reference orbit: computed in high precision, and rounded for the pixel loops to perturb. It can
 * be taken further at any time.
 *
 * Distances here are log2 of a length in the plane of whatever the orbit's neighbours differ in. */
#pragma once

#include "orbit/shooter.h"

typedef enum {
    ORBIT_OF_PARAMETER, /* starts at 0; neighbours differ in c */
    ORBIT_OF_POINT,     /* starts anywhere; neighbours differ in their start */
    ORBIT_OF_ZERO,      /* starts at 0; neighbours differ in the point after that */
} OrbitKind;

typedef struct Reference Reference;

typedef struct {
    OrbitKind kind;
    Map map;
    mpfr_srcptr c_re, c_im;
    mpfr_srcptr start_re, start_im; /* for ORBIT_OF_POINT */
    double escape_radius;
    double tolerance; /* no rounding may do more than a move by this distance would */
    bool forgetful;   /* it keeps only its last point, as point 0 */
    /* For shooting. An ORBIT_OF_POINT needs the orbit of 0 as a guide, which must outlast it. */
    const Reference *guide;
    bool looks_ahead; /* it will be asked for a little more at a time */
} ReferenceDesc;

/* What has been computed. The arrays hold points 0 to `length`. */
typedef struct {
    const FloatexpComplex *points;
    const FloatexpParts *squares; /* NULL unless the map folds */
    uint32_t length;
    bool ended; /* otherwise it has only reached the length asked for */
    /* If it ended at a period: how far away the neighbour is that lands on 0 there. It serves views
     * no smaller than that. Otherwise minus infinity. */
    double miss;
    double escape_radius; /* no sample escapes within this */
} Orbit;

Reference *reference_create(const ReferenceDesc *desc);
void reference_destroy(Reference *reference);

/* The crew, which may be NULL, speeds up reference_extend until another is given. */
void reference_use_crew(Reference *reference, Crew *crew);

/* Goes on to `length` steps, but ends where the orbit escapes, where it has settled on an
 * attracting cycle, or where a neighbour within `reach` lands on 0. After a failure it can be
 * resumed. */
bool reference_extend(Reference *reference, uint64_t length, double reach, const Monitor *monitor,
                      Error *err);

/* Valid until the next reference_extend. */
Orbit reference_orbit(const Reference *reference);
/* How many it has taken, including those whose points it has forgotten. */
uint64_t reference_steps(const Reference *reference);
/* Drops the points after number `kept`, but for the last. That and any new ones follow them. */
void reference_forget(Reference *reference, uint32_t kept);

/* log2 of the most that its least derivative has been up to `step`, which is a power of two. */
double reference_peak_gain(const Reference *reference, uint64_t step);
/* NULL if the orbit cannot be cut into pieces. */
Shooter *reference_shooter(Reference *reference);
/* The most that it computes with. */
long reference_bits(const Reference *reference);

/* The memory that its points take. */
size_t reference_bytes(const Reference *reference);
size_t reference_bytes_per_step(Map map);
