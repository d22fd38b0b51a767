#include "deep/direct_bits.h"

#include "base/memory.h"
#include "deep/quick_values.h"
#include "deep/rounding.h"

#include <stdlib.h>

#define SAMPLES 32
/* The operations that each may take: all of them come to about a millisecond. */
#define OPERATIONS 2500
#define LEAST_STEPS 8
/* A few samples in a thousand lose this much more than the worst of those that are tried. */
#define SPARE_BITS 3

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

static double bits_for_sample(const Model *model, const Job *job, double complex *values,
                              bool first)
{
    const Recurrence *r = &model->recurrence;
    int steps = OPERATIONS / model->steps[0].direct_parts.count + LEAST_STEPS;
    RoundingWatch watch = NEW_ROUNDING_WATCH;
    for (int n = 0; n <= steps && (uint64_t)n <= job->limit && !watch.spread_out; n++) {
        const StepModel *step = n ? &model->steps[(n - 1) % r->phase_count] : &model->start;
        run_form(model, step, values, n > r->phase_count ? USES_REGISTER : first ? 0 : USES_SAMPLE);
        double slope = 0;
        for (int s = 0; s < r->moving_count; s++)
            slope += quick_size(values[model->registers[register_of(s, SHIFT_RIGHT)]]);
        double z = quick_size(values[model->registers[0]]);
        rounding_take_step(&watch, job, r->finest, log2(creal(values[step->direct.noise])),
                           log2(slope), log2(z));
        if (values[step->direct.ends] != 0 || !isfinite(z))
            break;
    }
    return watch.needed;
}

double direct_bits_needed(const Model *model, const Job *job)
{
    double complex *values = memory_zeroed((size_t)model->recurrence.pool.count, sizeof *values);
    double complex right = quick_complex(job->right.x, job->right.y);
    double complex up = quick_complex(job->up.x, job->up.y);
    values[model->pixel] = quick_complex(job->origin.x, job->origin.y);
    values[model->shifts[SHIFT_RIGHT]] = right;
    double bits = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        Jitter place = lattice_jitter(0, 0, i + 1);
        values[model->shifts[SHIFT_SAMPLE]] = (double)place.x * job->lattice.width * right +
                                              (double)place.y * job->lattice.height * up;
        bits = fmax(bits, bits_for_sample(model, job, values, i == 0));
    }
    free(values);
    return bits + SPARE_BITS;
}
