#include "backend/cpu.h"
#include "backend/cpu_kernels.h"
#include "backend/interpreter/crowd.h"
#include "backend/iterate.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdlib.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/* Larger claims contend less, and smaller ones share out the end of a job more evenly. */
#define MOST_SQUARES_A_CLAIM 8
#define LEAST_CLAIMS_A_THREAD 64

struct Iterator {
    CpuDevice *device;
    CpuPass pass;
    CpuSlot *slots;
    int slot_count;
    Bytecode *code; /* of the job's program */
};

static void use_program(Iterator *iterator, const Program *program)
{
    for (int i = 0; iterator->code && i < iterator->slot_count; i++)
        crowd_destroy(iterator->slots[i].crowd);
    bytecode_destroy(iterator->code);
    iterator->code = program ? bytecode_compile(program) : NULL;
    for (int i = 0; program && i < iterator->slot_count; i++)
        iterator->slots[i].crowd = crowd_create(iterator->code);
}

static Iterator *create(Device *device, Error *err)
{
    int slot_count = pool_threads(cpu_pool(device));
    CpuSlot *slots = aligned_alloc(_Alignof(CpuSlot), (size_t)slot_count * sizeof *slots);
    if (!slots) {
        error_set(err, ERROR_FAILED, "no memory for %d threads", slot_count);
        return NULL;
    }
    Iterator *iterator = memory_zeroed(1, sizeof *iterator);
    iterator->device = (CpuDevice *)device;
    iterator->slots = slots;
    iterator->slot_count = slot_count;
    return iterator;
}

static void destroy(Iterator *iterator)
{
    use_program(iterator, NULL);
    free(iterator->slots);
    free(iterator);
}

static bool begin(Iterator *iterator, const Job *job, Error *err)
{
    (void)err;
    CpuPass *pass = &iterator->pass;
    pass->job = *job;
    use_program(iterator, job->program);
    pass->sample_count = job_sample_count(job);
    uint32_t squares = pass->sample_count / SQUARE_SAMPLES / LEAST_CLAIMS_A_THREAD /
                       (uint32_t)iterator->slot_count;
    pass->claim =
        SQUARE_SAMPLES * (squares < MOST_SQUARES_A_CLAIM ? squares + 1 : MOST_SQUARES_A_CLAIM);
    atomic_store(&pass->next_sample, 0);
    atomic_store(&pass->starved, false);
    atomic_store(&pass->lost, false);
    for (int i = 0; i < iterator->slot_count; i++) {
        CpuSlot *slot = &iterator->slots[i];
        slot->walking = false;
        slot->next_sample = slot->end_sample = 0;
    }
    return true;
}

static void run_slot(void *context, int index)
{
    Iterator *iterator = context;
    const CpuKernels *kernels = iterator->device->kernels;
    bool floats = iterator->pass.job.float_bits == 32;
    CpuKernel *kernel = floats ? kernels->in_floats : kernels->in_doubles;
    if (iterator->code)
        kernel = floats ? kernels->typed_in_floats : kernels->typed_in_doubles;
#ifdef __x86_64__
    /* Terms that underflow are negligible, and subnormal numbers take many x86 cores a hundred
     * cycles each. */
    unsigned mode = _mm_getcsr();
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    kernel(&iterator->pass, &iterator->slots[index]);
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}

static bool step(Iterator *iterator, double budget_ms, Slice *slice, Error *err)
{
    (void)err;
    CpuPass *pass = &iterator->pass;
    pass->deadline = clock_ms() + budget_ms;
    pool_run(iterator->device->pool, iterator->slot_count, run_slot, iterator);

    uint32_t claimed = atomic_load(&pass->next_sample);
    uint32_t left = claimed < pass->sample_count ? pass->sample_count - claimed : 0;
    for (int i = 0; i < iterator->slot_count; i++) {
        const CpuSlot *slot = &iterator->slots[i];
        left += slot->walking;
        if (slot->next_sample < slot->end_sample)
            left += slot->end_sample - slot->next_sample;
    }
    *slice = (Slice){.finished = left == 0,
                     .starved = atomic_load(&pass->starved),
                     .lost = atomic_load(&pass->lost),
                     .progress = left ? 1 - (double)left / pass->sample_count : 1};
    return true;
}

const IterateOps cpu_iterate_ops = {create, destroy, begin, step};
