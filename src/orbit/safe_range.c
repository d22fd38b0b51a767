/* What holds for a stretch follows from what holds for its two halves, so the length is doubled for
 * all points together. The loops have fixed lengths, so that the compiler makes vectors of them. */
#include "orbit/safe_range.h"

#define LEAST_GAIN 0x1p-100F
/* Room to look ahead from any input. What is found there reaches no range of the run. */
#define PADDED (SAFE_RUN_INPUTS + SAFE_STEPS)

_Static_assert((SAFE_STEPS & (SAFE_STEPS - 1)) == 0, "doubling has to arrive at it");

/* Of the stretch that begins at each point. */
typedef struct {
    float least[PADDED], most[PADDED];
    float per_gain[PADDED];      /* the inverse of what it does to a small offset */
    float per_most_gain[PADDED]; /* and of the most that it does to a safe one, step by step */
} Stretches;

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline void single_steps(Stretches *restrict to, const SafeRun *restrict run, int power,
                                float escape_radius)
{
    /* How much faster than a small offset the largest safe one grows. */
    float overshoot = (powf(1 + SAFE_SHARE, (float)power) - 1) / (SAFE_SHARE * (float)power);
    float sizes[SAFE_RUN_INPUTS];
    float gains[SAFE_RUN_INPUTS];
    for (int i = 0; i < SAFE_RUN_INPUTS; i++) {
        sizes[i] = sqrtf(run->norms[i]);
        gains[i] = (float)power * sizes[i];
    }
    for (int k = 2; k < power; k++)
        for (int i = 0; i < SAFE_RUN_INPUTS; i++)
            gains[i] *= sizes[i];
    for (int i = 0; i < SAFE_RUN_INPUTS; i++) {
        float per_gain = 1 / (gains[i] + LEAST_GAIN);
        to->per_gain[i] = per_gain;
        to->per_most_gain[i] = per_gain * (1 / overshoot);
        to->least[i] = run->leasts[i] * per_gain;
        to->most[i] = lesser(SAFE_SHARE * sizes[i], escape_radius - sizes[i]);
    }
    for (int i = 0; i < SAFE_RUN_INPUTS; i++)
        to->per_most_gain[i] = lesser(to->per_most_gain[i], 1);
    for (int i = 0; i < SAFE_RUN_INPUTS; i++)
        to->most[i] = lesser(to->most[i], to->per_most_gain[i]);
}

static void double_length(Stretches *restrict to, const Stretches *restrict from, int length)
{
    for (int i = 0; i < SAFE_RUN_INPUTS; i++) {
        to->least[i] = greater(from->least[i], from->per_gain[i] * from->least[i + length]);
        to->most[i] = lesser(from->most[i], from->per_most_gain[i] * from->most[i + length]);
        to->per_gain[i] = from->per_gain[i] * from->per_gain[i + length];
        to->per_most_gain[i] = from->per_most_gain[i] * from->per_most_gain[i + length];
    }
}

static void pad(Stretches *all)
{
    for (int i = SAFE_RUN_INPUTS; i < PADDED; i++)
        all->least[i] = all->most[i] = all->per_gain[i] = all->per_most_gain[i] = 1;
}

void safe_ranges(const SafeRun *run, int power, float escape_radius, SafeRange ranges[SAFE_RUN])
{
    Stretches all[2];
    int last = 0;
    pad(&all[0]);
    pad(&all[1]);
    single_steps(&all[last], run, power, escape_radius);
    for (int length = 1; length < SAFE_STEPS; length *= 2, last = !last)
        double_length(&all[!last], &all[last], length);
    for (int i = 0; i < SAFE_RUN; i++) {
        float least = all[last].least[i];
        /* Sizes are of the larger part, which can be less than |d|. */
        float most = all[last].most[i] * (float)M_SQRT1_2;
        ranges[i] = (SafeRange){least < most ? least : 0, least < most ? most : 0};
    }
}
