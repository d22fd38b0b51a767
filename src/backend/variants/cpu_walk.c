/* A thread's loop over walks. The build compiles it for each REAL_BITS and LANE_BYTES, and names
 * the result KERNEL_NAME. */
#include "backend/cpu_kernels.h"

#include "kernel/walk/walk.h"

_Static_assert(sizeof(Walk) <= CPU_WALK_BYTES, "a slot must hold a walk");

KERNEL_FN void run(CpuPass *pass, CpuSlot *slot, Variant variant)
{
    const KernelParams params = kernel_params(&pass->job);
    Walk *kept = (Walk *)slot->walk;
    Walk walk;
    bool walking = slot->walking;
    if (walking)
        walk_copy(&walk, kept, variant);
    for (unsigned pieces = 0; !cpu_should_pause(pass, &pieces);) {
        if (!walking) {
            if (!cpu_slot_refill(pass, slot))
                break;
            walk_start(&walk, &params, variant, slot->next_sample);
            slot->next_sample += walk_samples(variant);
        }
        WalkState state = walk_advance(&walk, &params, variant);
        walking = state != WALK_DONE;
        if (state == WALK_DONE)
            walk_finish(&walk, &params, variant);
        else if (state == WALK_STARVED)
            atomic_store(&pass->starved, true);
    }
    slot->walking = walking;
    if (walking)
        walk_copy(kept, &walk, variant);
}

/* A function for each variant keeps the compiler's register allocation, and its time, in hand. */
#define DEFINE_RUNNER(shape, perturbed, details)                                                   \
    static void run_##shape##perturbed##details(CpuPass *pass, CpuSlot *slot)                      \
    {                                                                                              \
        run(pass, slot, (Variant){shape, perturbed, details, false});                              \
    }
EACH_VARIANT(DEFINE_RUNNER)

static void run_usual_tail(CpuPass *pass, CpuSlot *slot)
{
    run(pass, slot, tail_variant(true, pass->job.map, pass->job.detail));
}

static void run_any_tail(CpuPass *pass, CpuSlot *slot)
{
    run(pass, slot, tail_variant(false, pass->job.map, pass->job.detail));
}

void KERNEL_NAME(CpuPass *pass, CpuSlot *slot)
{
#define NAME_RUNNER(shape, perturbed, details) run_##shape##perturbed##details,
    static CpuKernel *const runners[] = {EACH_VARIANT(NAME_RUNNER)};
    if (pass->job.table.tail)
        (tail_is_usual(&pass->job) ? run_usual_tail : run_any_tail)(pass, slot);
    else
        runners[variant_number(&pass->job)](pass, slot);
}
