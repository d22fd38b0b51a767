#include "device.cuh"

#include "kernel/resample.h"

extern "C" {
#include "backend/resample.h"
}

namespace
{

constexpr unsigned tile_width = 32;
constexpr unsigned tile_height = 8;

__global__ void blend_kernel(Resampling job)
{
    int x = static_cast<int>(blockIdx.x * tile_width + threadIdx.x);
    int y = static_cast<int>(blockIdx.y * tile_height + threadIdx.y);
    if (x < job.width && y < job.height)
        resample_pixel(&job, x, y);
}

bool blend(Device *device, const Resampling *job, Error *err)
{
    CudaDevice *cuda = cuda_enter(device);
    dim3 grid(cuda_blocks(static_cast<size_t>(job->width), tile_width),
              cuda_blocks(static_cast<size_t>(job->height), tile_height));
    blend_kernel<<<grid, dim3(tile_width, tile_height), 0, cuda->stream>>>(*job);
    return cuda_ok(cudaGetLastError(), "blending key frames", err);
}

} // namespace

const ResampleOps cuda_resample_ops = {blend};
