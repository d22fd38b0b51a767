/* Pieces of an orbit, one to a block, in 32-bit digits and 64-bit sums. */
#include "device.cuh"

#include "kernel/pieces/piece_team.h"

extern "C" {
#include "backend/pieces.h"
}

#include <algorithm>

namespace
{

constexpr unsigned TEAM_THREADS = 128;
/* A team waits for its own results, unless more than so many share a multiprocessor. */
constexpr size_t TEAMS_AT_FULL_PACE = 4;
/* A kernel has to ask for more shared memory than this. */
constexpr size_t USUAL_SHARED_BYTES = 48 << 10;

__global__ void __launch_bounds__(TEAM_THREADS) pieces_kernel(const PieceJob job)
{
    extern __shared__ SplitColumn scratch[];
    team_run_piece(&job, static_cast<int>(blockIdx.x), scratch);
}

int width(const Device *device, const PieceJob *job)
{
    const auto *cuda = reinterpret_cast<const CudaDevice *>(device);
    size_t teams = static_cast<size_t>(cuda->most_shared_bytes) / team_scratch_bytes(job);
    return cuda->multiprocessors * static_cast<int>(std::min(teams, TEAMS_AT_FULL_PACE));
}

bool run(Device *device, const PieceJob *job, Error *err)
{
    const CudaDevice *cuda = cuda_enter(device);
    const char *doing = "following an orbit";
    size_t bytes = team_scratch_bytes(job);
    if (bytes > USUAL_SHARED_BYTES &&
        !cuda_ok(cudaFuncSetAttribute(pieces_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      cuda->most_shared_bytes),
                 doing, err))
        return false;
    pieces_kernel<<<static_cast<unsigned>(job->piece_count), TEAM_THREADS, bytes, cuda->stream>>>(
        *job);
    return cuda_ok(cudaGetLastError(), doing, err);
}

} // namespace

const PieceOps cuda_piece_ops = {width, run};
