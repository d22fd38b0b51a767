/* Multiple shooting: Newton's method on a whole stretch of an orbit at once.
 *
 * The stretch is cut into pieces, and the start of each is guessed. A pass runs all the pieces side
 * by side, each to its end e, with the derivatives a by its start and b by c. The corrections to
 * the starts s obey
 *
 *     delta[k + 1] = a[k] delta[k] + b[k] delta_c + e[k] - s[k + 1]
 *
 * which one scan solves. Each pass doubles the bits that are sure, so the early ones need few.
 *
 * Sizes here are log2. An error is divided by the orbit's derivative, or gain, at its place. It
 * then keeps its size along the orbit, as a move of c or of the first point would. */
#pragma once

#include "orbit/crew.h"
#include "orbit/digits.h"

/* What is known of a piece beforehand, to a bit or two. */
typedef struct {
    uint32_t steps;
    double gain;       /* at its start */
    double least_gain; /* at any of its points */
    double miss;       /* the least error that would take one of them to 0 */
} PieceSurvey;

typedef struct {
    int power;
    int digit_bits, stride; /* `stride` digits hold any number */
    Digit *c;
    int count;
    const PieceSurvey *surveys; /* with one more, for the end, that has no steps */
    Digit *starts;              /* likewise; the first is right */
    double error;               /* of the guesses */
    double tolerance;           /* for the result */
    /* Either the end is unknown, and receives the result, as `points` does each step's... */
    FloatexpComplex *points;
    /* ...or it is 0, and c has to be found. The first start is then c, too. */
    bool finds_c;
} Shooting;

/* Of the end, once c has been found. */
typedef struct {
    FloatexpComplex by_start, by_c;
} ShootingSlopes;

typedef enum { SHOT_HIT, SHOT_MISSED, SHOT_STOPPED } ShotResult;

/* Guesses have to be right to so many bits, beside the nearest that the orbit comes to 0. */
#define SHOOTING_LEAST_SURE_BITS 22

/* The most bits to a digit that serve for so many places; 0 if none do. */
int shooting_digit_bits(int power, double places);

/* How long it would take if its `count` pieces were equal parts of `whole`. Neighbours run
 * together, and such a group has the `usual_gain` at its least. No pointer is followed. */
double shooting_cost_ms(const Shooting *shooting, PieceSurvey whole, double usual_gain, Crew *crew);

/* Corrects the starts. If that does not converge, or there is no memory, it has missed and they are
 * spoilt. Only SHOT_STOPPED sets the error. `slopes` may be NULL. */
ShotResult shooting_solve(const Shooting *shooting, Crew *crew, ShootingSlopes *slopes,
                          const Monitor *monitor, Error *err);

static inline PieceSurvey surveys_joined(PieceSurvey first, PieceSurvey second)
{
    return (PieceSurvey){first.steps + second.steps, first.gain,
                         smaller(first.least_gain, second.least_gain),
                         smaller(first.miss, second.miss)};
}
