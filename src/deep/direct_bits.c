#include "deep/direct_bits.h"

#include "base/memory.h"
#include "deep/quick_values.h"
#include "deep/rounding.h"
#include "lower/traits.h"

#include <stdlib.h>

#define SAMPLES 32
/* The operations that each may take: all of them come to about a millisecond. */
#define OPERATIONS 2000
#define LEAST_STEPS 8
/* A few samples in a thousand lose this much more than the worst of those that are tried. */
#define SPARE_BITS 3
/* But not if a step is a polynomial plus the pixel, as rounding z is then like moving the pixel. */
#define LEAST_SPARE_BITS 1
/* A derivative that has fallen by the first may be creeping, and by the second is in a basin. */
#define CREEPING_BITS 5
#define ATTRACTED_BITS 40

static void run_form(const Model *model, const StepModel *step, double complex *values, int uses)
{
    const Recurrence *r = &model->recurrence;
    quick_values_run(r, values, &step->direct_parts, uses);
    double complex next[FORMULA_MAX_STATES * SHIFTS];
    for (int i = 0; i < r->state_count * SHIFTS; i++)
        next[i] = values[step->direct.next[i]];
    for (int i = 0; i < r->state_count * SHIFTS; i++)
        values[model->registers[i]] = next[i];
}

typedef struct {
    RoundingWatch watch;
    int steps;
    bool going;
    double fall, deepest; /* the bits by which its derivative is below its highest; and the most */
} Pilot;

static Pilot follow(const Model *model, const Job *job, double complex *values, uint32_t sample,
                    int steps)
{
    const Recurrence *r = &model->recurrence;
    Jitter place = lattice_jitter(0, 0, sample + 1);
    values[model->shifts[SHIFT_SAMPLE]] =
        (double)place.x * job->lattice.width * quick_complex(job->right.x, job->right.y) +
        (double)place.y * job->lattice.height * quick_complex(job->up.x, job->up.y);
    Pilot pilot = {NEW_ROUNDING_WATCH, .going = true};
    double highest = -INFINITY;
    for (int n = 0; n <= steps && pilot.going; n++) {
        const StepModel *step = n ? &model->steps[(n - 1) % r->phase_count] : &model->start;
        run_form(model, step, values,
                 n > r->phase_count ? USES_REGISTER
                 : sample           ? USES_SAMPLE
                                    : 0);
        double slope = 0;
        for (int s = 0; s < r->moving_count; s++)
            slope += quick_size(values[model->registers[register_of(s, SHIFT_RIGHT)]]);
        slope = log2(slope);
        double z = quick_size(values[model->registers[0]]);
        rounding_take_step(&pilot.watch, job, r->finest, log2(creal(values[step->direct.noise])),
                           slope, log2(z));
        highest = fmax(highest, slope);
        pilot.fall = highest - slope;
        pilot.deepest = fmax(pilot.deepest, pilot.fall);
        pilot.steps = n;
        pilot.going = values[step->direct.ends] == 0 && isfinite(z) && (uint64_t)n < job->limit &&
                      !pilot.watch.spread_out && !(pilot.fall > ATTRACTED_BITS);
    }
    return pilot;
}

static int operations_a_step(const Model *model)
{
    const ExprList *parts = &model->steps[0].direct_parts;
    int count = 1;
    for (int i = 0; i < parts->count; i++)
        count += (model->recurrence.pool.nodes[parts->items[i]].uses & USES_REGISTER) != 0;
    return count;
}

DirectNeeds direct_needs(const Model *model, const Job *job)
{
    double complex *values = memory_zeroed((size_t)model->recurrence.pool.count, sizeof *values);
    values[model->pixel] = quick_complex(job->origin.x, job->origin.y);
    values[model->shifts[SHIFT_RIGHT]] = quick_complex(job->right.x, job->right.y);
    int steps = OPERATIONS / operations_a_step(model) + LEAST_STEPS;
    bool plain = model->recurrence.steps[0].degree && formula_adds_pixel(model->recurrence.formula);
    double spare = plain ? LEAST_SPARE_BITS : SPARE_BITS;
    int more_steps = steps * SAMPLES;
    double bits = 0;
    double creep = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        Pilot pilot = follow(model, job, values, i, steps);
        /* What a sample has lost shows only once it has got past a place where it creeps. */
        double feared = plain ? 0 : rounding_bits_if_spread(&pilot.watch, job);
        if (pilot.going && more_steps > 0 &&
            (pilot.fall > CREEPING_BITS || feared + spare > FLT_MANT_DIG)) {
            pilot = follow(model, job, values, i, steps * SAMPLES);
            more_steps -= pilot.steps;
            if (pilot.fall > CREEPING_BITS)
                feared = rounding_bits_if_spread(&pilot.watch, job);
            bits = fmax(bits, pilot.going ? feared : 0);
            creep =
                fmax(creep,
                     pilot.going || pilot.fall < pilot.deepest - CREEPING_BITS ? pilot.deepest : 0);
        }
        bits = fmax(bits, pilot.watch.needed);
    }
    free(values);
    return (DirectNeeds){bits + spare, creep};
}
