/* A thread's loops for the stages before and after the walks. The build compiles them in floats for
 * each LANE_BYTES, and names the result KERNEL_NAME. */
#include "backend/cpu_kernels.h"

#include "kernel/walk/atlas_build.h"
#include "kernel/walk/interior.h"
#include "kernel/walk/patch.h"
#include "kernel/walk/stray_pool.h"

/* Looking for strays among this many samples is a short piece of work. */
#define SAMPLES_A_PIECE 4096

_Static_assert(sizeof(InteriorWalk) <= CPU_WALK_BYTES && sizeof(PatchWalk) <= CPU_WALK_BYTES &&
                   sizeof(AtlasWalk) <= CPU_WALK_BYTES && sizeof(StrayPool) <= CPU_WALK_BYTES,
               "a slot must hold each stage's state");

/* The next squares for a vector: how many, from number `first` on. 0 if none is left. */
static uint32_t take_squares(CpuPass *pass, CpuSlot *slot, uint32_t *first)
{
    const uint32_t across = squares_across(pass->job.lattice.width);
    const uint32_t padded = padded_squares_across(&pass->job);
    while (cpu_slot_refill(pass, slot)) {
        uint32_t column = slot->next_sample % padded;
        *first = slot->next_sample / padded * across + column;
        slot->next_sample += LANE_COUNT;
        if (column < across)
            return across - column;
    }
    return 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `Walk` is a type. */
#define DEFINE_SQUARES_LOOP(name, Walk, start, advance, finish)                                    \
    KERNEL_FN void name(CpuPass *pass, CpuSlot *slot, const KernelParams *params, Shape shape)     \
    {                                                                                              \
        Walk *walk = (Walk *)slot->walk;                                                           \
        for (unsigned pieces = 0; !cpu_should_pause(pass, &pieces);) {                             \
            if (!slot->walking) {                                                                  \
                uint32_t first;                                                                    \
                uint32_t count = take_squares(pass, slot, &first);                                 \
                if (!count)                                                                        \
                    break;                                                                         \
                start(walk, params, shape, first, count);                                          \
            }                                                                                      \
            slot->walking = advance(walk, params, shape);                                          \
            if (!slot->walking)                                                                    \
                finish(walk, params);                                                              \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_SQUARES_LOOP(run_interior, InteriorWalk, interior_start, interior_advance, interior_finish)
DEFINE_SQUARES_LOOP(run_patches, PatchWalk, patch_start, patch_advance, patch_finish)

KERNEL_FN void run_atlas(CpuPass *pass, CpuSlot *slot, const KernelParams *params, Shape shape)
{
    AtlasWalk *walk = (AtlasWalk *)slot->walk;
    for (unsigned pieces = 0; !cpu_should_pause(pass, &pieces);) {
        if (!slot->walking) {
            if (!cpu_slot_refill(pass, slot))
                break;
            atlas_start(walk, params, slot->next_sample);
            slot->next_sample += LANE_COUNT;
        }
        slot->walking = atlas_advance(walk, params, shape);
    }
}

/* Returns false if it has yet to fill the pool, but should look at the clock. */
static bool fill_pool(StrayPool *pool, CpuPass *pass, CpuSlot *slot, const KernelParams *params)
{
    StrayChain *chain = stray_pool_room(pool);
    for (int looked = 0; chain && cpu_slot_refill(pass, slot); looked++) {
        if (looked == SAMPLES_A_PIECE)
            return false;
        if (stray_chain_admit(chain, params, slot->next_sample++))
            chain = stray_pool_room(pool);
    }
    return true;
}

KERNEL_FN void run_strays(CpuPass *pass, CpuSlot *slot, const KernelParams *params, Shape shape)
{
    StrayPool *pool = (StrayPool *)slot->walk;
    if (!slot->walking)
        memset(pool, 0, sizeof *pool);
    slot->walking = true;
    for (unsigned pieces = 0; slot->walking && !cpu_should_pause(pass, &pieces);) {
        if (!fill_pool(pool, pass, slot, params))
            continue;
        slot->walking = stray_pool_advance(pool, params, shape) || cpu_slot_refill(pass, slot);
    }
}

/* A function for each keeps the compiler's register allocation in hand. */
#define DEFINE_RUNNER(stage, shape)                                                                \
    static void stage##_##shape(CpuPass *pass, CpuSlot *slot)                                      \
    {                                                                                              \
        const KernelParams params = kernel_params(&pass->job);                                     \
        stage(pass, slot, &params, SHAPE_##shape);                                                 \
    }
DEFINE_RUNNER(run_interior, QUADRATIC)
DEFINE_RUNNER(run_interior, POWER)
DEFINE_RUNNER(run_patches, QUADRATIC)
DEFINE_RUNNER(run_patches, POWER)
DEFINE_RUNNER(run_atlas, QUADRATIC)
DEFINE_RUNNER(run_atlas, POWER)
DEFINE_RUNNER(run_strays, QUADRATIC)
DEFINE_RUNNER(run_strays, POWER)
DEFINE_RUNNER(run_strays, FOLDED)

void KERNEL_NAME(CpuPass *pass, CpuSlot *slot)
{
    static CpuKernel *const runners[STAGE_END][SHAPE_FOLDED + 1] = {
        [STAGE_INTERIOR] = {run_interior_QUADRATIC, run_interior_POWER},
        [STAGE_PATCHES] = {run_patches_QUADRATIC, run_patches_POWER},
        [STAGE_ATLAS] = {run_atlas_QUADRATIC, run_atlas_POWER},
        [STAGE_STRAYS] = {run_strays_QUADRATIC, run_strays_POWER, run_strays_FOLDED},
    };
    runners[pass->stage][map_shape(pass->job.map)](pass, slot);
}
