#include "backend/cpu_kernels.h"

#include "base/clock.h"
#include "kernel/walk/map.h"
#include "kernel/walk/params.h"

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
#endif

const CpuKernels cpu_kernel_sets[] = {
#ifdef __x86_64__
    {"AVX-512", has_avx512, walk_avx512_32, walk_avx512_64, interpret_avx512_32,
     interpret_avx512_64, stages_avx512},
    {"AVX2", has_avx2, walk_avx2_32, walk_avx2_64, interpret_avx2_32, interpret_avx2_64,
     stages_avx2},
    {"SSE2", always, walk_basic_32, walk_basic_64, interpret_basic_32, interpret_basic_64,
     stages_basic},
#else
    {"NEON", always, walk_basic_32, walk_basic_64, interpret_basic_32, interpret_basic_64,
     stages_basic},
#endif
    {0},
};

KERNEL_FN Count textbook_count(const KernelParams *params, Shape shape, Pair position)
{
    Pair z = params->julia ? position : pair(0, 0);
    Pair c = params->julia ? pair(params->parameter.x, params->parameter.y) : position;
    int64_t steps = 0;
    for (; pair_norm(z) <= params->escape_norm; steps++) {
        if (steps == params->limit)
            return COUNT_UNDECIDED;
        z = map_step(params->map, shape, z, c);
    }
    double smooth = (params->log_log_bailout - log2(log2(pair_norm(z)))) * params->per_log_power;
    return steps * COUNT_ONE + (Count)(smooth * COUNT_ONE);
}

/* One sample at a time, in doubles, with a test at every step and no proofs. */
static void textbook(CpuPass *pass, CpuSlot *slot)
{
    KernelParams params = kernel_params(&pass->job);
    Shape shape = map_shape(params.map);
    while (cpu_slot_refill(pass, slot)) {
        for (; slot->next_sample < slot->end_sample; slot->next_sample++) {
            FieldCell cell = sample_cell(&params, slot->next_sample);
            Pair position;
            if (place_samples(&params, cell, &position))
                params.field.counts[cell_slot(&params, cell)] =
                    shape == SHAPE_QUADRATIC ? textbook_count(&params, SHAPE_QUADRATIC, position)
                                             : textbook_count(&params, shape, position);
        }
        if (clock_ms() >= pass->deadline)
            break;
    }
}

static void baseline(CpuPass *pass, CpuSlot *slot)
{
    if (!pass->job.perturbed && !pass->job.detail.wanted)
        textbook(pass, slot);
    else if (pass->job.float_bits == 32)
        walk_scalar_32(pass, slot);
    else
        walk_scalar_64(pass, slot);
}

const CpuKernels cpu_baseline_kernels = {
    "scalar", always, baseline, baseline, interpret_basic_32, interpret_basic_64, stages_scalar};
