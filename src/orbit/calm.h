/* Works out each point's Calm from the CALM_LENGTH points that begin there. */
#pragma once

#include "orbit/wide.h"

/* A calm offset stays below this share of |Z|. */
#define CALM_SHARE 0.25

typedef struct {
    double most;          /* that an offset may be at this point */
    double gate;          /* the least that it may be after the step */
    double per_gain;      /* the inverse of what the step does to a small offset */
    double per_most_gain; /* and of the most that it does to a calm one, or 1 if that is less */
} CalmStep;

/* The points admitted last. */
typedef struct {
    int power;
    double escape_radius;
    double overshoot; /* how much faster than a small offset the largest calm one grows */
    CalmStep steps[2 * CALM_LENGTH]; /* a ring, twice over, so that it reads straight through */
    unsigned count;
} CalmWindow;

static inline CalmWindow calm_window(int power, double escape_radius)
{
    double overshoot = (pow(1 + CALM_SHARE, power) - 1) / (CALM_SHARE * power);
    return (CalmWindow){.power = power, .escape_radius = escape_radius, .overshoot = overshoot};
}

/* Takes in the next point, of size |Z|. No calm stretch includes a `barrier`. */
static inline void calm_admit(CalmWindow *window, double size, double gate, bool barrier)
{
    double gain = window->power * size;
    for (int k = 2; k < window->power; k++)
        gain *= size;
    gain = larger(gain, 0x1p-100);
    double most = barrier ? 0 : smaller(CALM_SHARE * size, window->escape_radius - size);
    unsigned slot = window->count++ % CALM_LENGTH;
    window->steps[slot] = window->steps[slot + CALM_LENGTH] =
        (CalmStep){most, smaller(gate, 1), 1 / gain, 1 / larger(gain * window->overshoot, 1)};
}

/* For the oldest point in the window. */
static inline Calm calm_range(const CalmWindow *window)
{
    double least = 0;
    double most = 1;
    const CalmStep *oldest = &window->steps[window->count % CALM_LENGTH];
#pragma GCC unroll 8
    for (int k = CALM_LENGTH - 1; k >= 0; k--) {
        const CalmStep *step = &oldest[k];
        least = larger(least, step->gate) * step->per_gain;
        most = smaller(most * step->per_most_gain, step->most);
    }
    /* Sizes are of the larger part, which can be less than |d|. */
    most *= M_SQRT1_2;
    return least < most ? (Calm){(float)least, (float)most} : (Calm){0, 0};
}
