#include "backend/cpu_pieces.h"

#include "backend/cpu_kernels.h"
#include "base/memory.h"
#include "kernel/pieces/piece_team.h"

#include <stdlib.h>
#include <string.h>

const PieceKernel *piece_kernel_for(const char *instructions)
{
    /* In the order of cpu_kernel_sets. */
    static const PieceKernel *const kernels[] = {
#ifdef __x86_64__
        &pieces_avx512,
        &pieces_avx2,
#endif
        &pieces_basic,
    };
    size_t i = 0;
    for (const CpuKernels *set = cpu_kernel_sets; i + 1 < COUNT_OF(kernels); i++, set++)
        if (set->usable() && (!instructions || strcmp(instructions, set->name) == 0))
            break;
    return kernels[i];
}

static int width(const Device *device, const PieceJob *job)
{
    (void)device;
    (void)job;
    return 1;
}

static bool run(Device *device, const PieceJob *job, Error *err)
{
    (void)device;
    (void)err;
    SplitColumn *scratch = memory_zeroed(1, team_scratch_bytes(job));
    for (int piece = 0; piece < job->piece_count; piece++)
        team_run_piece(job, piece, scratch);
    free(scratch);
    return true;
}

const PieceOps cpu_piece_ops = {width, run};
