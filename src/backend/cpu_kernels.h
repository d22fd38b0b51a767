/* The pixel loops of the CPU, compiled once for each instruction set and float width. */
#pragma once

#include "base/clock.h"
#include "kernel/stages.h"

#include <stdatomic.h>

#define CPU_WALK_BYTES 6144 /* holds any stage's state at the widest vectors, as they assert */

/* The squares that share a vector must not depend on the band, so each row of them is padded to a
 * multiple of the widest vector. */
#define SQUARE_RUN 16

static inline uint32_t padded_squares_across(const Job *job)
{
    return (squares_across(job->lattice.width) + SQUARE_RUN - 1) / SQUARE_RUN * SQUARE_RUN;
}

/* What the threads share during a slice. */
typedef struct {
    Job job;
    Stage stage;
    uint32_t sample_count; /* if the stage takes squares, these count those: see SQUARE_RUN */
    uint32_t claim;        /* samples that a thread takes at a time */
    atomic_uint next_sample;
    double deadline;
    atomic_bool starved, lost;
} CpuPass;

/* One thread's work in hand, kept between slices. */
typedef struct {
    _Alignas(64) unsigned char walk[CPU_WALK_BYTES];
    struct Crowd *crowd; /* in place of the walk, if the job has a program */
    bool walking;
    uint32_t next_sample, end_sample;
} CpuSlot;

/* Works until the samples or the time run out. */
typedef void CpuKernel(CpuPass *pass, CpuSlot *slot);

typedef struct CpuKernels {
    const char *name;
    bool (*usable)(void);
    CpuKernel *in_floats, *in_doubles;
    CpuKernel *typed_in_floats, *typed_in_doubles;
    CpuKernel *other_stages; /* than the walks */
} CpuKernels;

/* Fastest first, ended by an entry without a name. */
extern const CpuKernels cpu_kernel_sets[];
/* Plain scalar loops, for the benchmark to compare with. */
extern const CpuKernels cpu_baseline_kernels;

CpuKernel walk_avx512_32, walk_avx512_64, walk_avx2_32, walk_avx2_64, walk_basic_32, walk_basic_64,
    walk_scalar_32, walk_scalar_64;
CpuKernel interpret_avx512_32, interpret_avx512_64, interpret_avx2_32, interpret_avx2_64,
    interpret_basic_32, interpret_basic_64;
CpuKernel stages_avx512, stages_avx2, stages_basic, stages_scalar;

/* Claims more samples if the slot has none left. False if there are no more. */
static inline bool cpu_slot_refill(CpuPass *pass, CpuSlot *slot)
{
    if (slot->next_sample < slot->end_sample)
        return true;
    if (atomic_load_explicit(&pass->next_sample, memory_order_relaxed) >= pass->sample_count)
        return false;
    slot->next_sample =
        atomic_fetch_add_explicit(&pass->next_sample, pass->claim, memory_order_relaxed);
    uint32_t end = slot->next_sample + pass->claim;
    slot->end_sample = end < pass->sample_count ? end : pass->sample_count;
    return slot->next_sample < slot->end_sample;
}

/* Reading the clock costs as much as a short piece of work. */
#define PIECES_BETWEEN_CHECKS 16

static inline bool cpu_should_pause(CpuPass *pass, unsigned *pieces)
{
    return ++*pieces % PIECES_BETWEEN_CHECKS == 0 &&
           (clock_ms() >= pass->deadline ||
            atomic_load_explicit(&pass->starved, memory_order_relaxed));
}
