/* Takes an orbit on by whole stretches where that is quicker than step by step: forecast.h guesses
 * a stretch, and shooting.h makes it exact. For both it keeps checkpoints, or points with all their
 * digits. Sizes are as in shooting.h. */
#pragma once

#include "orbit/forecast.h"
#include "orbit/stepper.h"

typedef struct Shooter Shooter;

typedef struct {
    const StepperDesc *orbit;
    double tolerance;
    const Shooter *guide; /* that of the orbit of 0, which must outlast it; NULL if this is that */
} ShooterDesc;

/* NULL if the orbit cannot be cut into pieces. */
Shooter *shooter_create(const ShooterDesc *desc);
void shooter_destroy(Shooter *shooter);

/* Where the orbit has got to. */
typedef struct {
    uint64_t step;
    Stepper *stepper;
    double gain, miss;
    double nearest;     /* the least miss so far */
    uint64_t near_step; /* the last whose miss was about the least at that time */
    const FloatexpComplex *guide_points;
    uint32_t guide_length;
    double reach;   /* the orbit will end at a miss below this */
    uint64_t steps; /* that are wanted */
} OrbitFront;

/* The step at which it next wants to be asked. */
uint64_t shooter_due(const Shooter *shooter);
/* The length of a stretch that is worth shooting from here, or 0. The crew may be NULL. */
uint32_t shooter_aim(Shooter *shooter, const OrbitFront *front, Crew *crew);
/* Computes that stretch. If it hits, it replaces the stepper with one at the stretch's end.
 * `points` is NULL if there is no room for them. */
ShotResult shooter_shoot(Shooter *shooter, Crew *crew, FloatexpComplex *points, Stepper **stepper,
                         const Monitor *monitor, Error *err);

/* The orbit from step 1 to `end`, cut at some of its checkpoints. The shooter owns the starts,
 * which have none for the end. Each survey has only its steps, and the caller frees them. False if
 * the first checkpoint is missing. */
bool shooter_pieces(Shooter *shooter, uint64_t end, Shooting *shooting, PieceSurvey **surveys);
