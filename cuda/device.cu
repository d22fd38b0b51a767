/* Opens a GPU, and moves memory. */
#include "device.cuh"

extern "C" {
#include "backend/cuda_advice.h"
}

#include <cstdio>

CudaDevice *cuda_enter(Device *device)
{
    auto *cuda = reinterpret_cast<CudaDevice *>(device);
    cudaSetDevice(cuda->index);
    return cuda;
}

bool cuda_ok(cudaError_t code, const char *doing, Error *err)
{
    if (code == cudaSuccess)
        return true;
    cudaGetLastError();
    return error_set(err, ERROR_DEVICE, "CUDA failed while %s: %s", doing,
                     cudaGetErrorString(code));
}

namespace
{

/* Doubles count as fast if they take at most this many times as long as floats. */
constexpr int FAST_DOUBLE_RATIO = 4;

__global__ void add_kernel(const int *a, const int *b, int *sum, size_t count)
{
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count)
        sum[i] = a[i] + b[i];
}

/* Puts a failure to start CUDA in the user's terms. `gpu` is null until one has been found. */
bool started(cudaError_t code, const cudaDeviceProp *gpu, const char *doing, Error *err)
{
    if (code == cudaSuccess)
        return true;
    CudaSetup setup = {};
    setup.toolkit = CUDART_VERSION;
    setup.oldest_architecture = NVCC_OLDEST_ARCHITECTURE;
    setup.newest_architecture = NVCC_NEWEST_ARCHITECTURE;
    cudaDriverGetVersion(&setup.driver);
    cudaGetLastError();
    if (gpu) {
        setup.gpu = gpu->name;
        setup.architecture = 10 * gpu->major + gpu->minor;
    }
    switch (code) {
    case cudaErrorInsufficientDriver:
        return cuda_advise(setup.driver ? CUDA_OLD_DRIVER : CUDA_NO_DRIVER, &setup, err);
    case cudaErrorStubLibrary:
        return cuda_advise(CUDA_NO_DRIVER, &setup, err);
    case cudaErrorNoDevice:
        return cuda_advise(CUDA_NO_GPU, &setup, err);
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return cuda_advise(CUDA_MIXED_DRIVER, &setup, err);
    case cudaErrorUnsupportedPtxVersion:
        return cuda_advise(CUDA_OLD_PTX_COMPILER, &setup, err);
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        if (gpu)
            return cuda_advise(CUDA_NO_CODE, &setup, err);
        break;
    default:
        break;
    }
    return cuda_ok(code, doing, err);
}

int count_devices(Error *err)
{
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    if (code == cudaSuccess && count == 0)
        code = cudaErrorNoDevice;
    return started(code, nullptr, "looking for GPUs", err) ? count : 0;
}

void close_device(Device *device)
{
    CudaDevice *cuda = cuda_enter(device);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    delete cuda;
}

bool describe(CudaDevice *cuda, Error *err)
{
    cudaDeviceProp properties;
    int ratio = 0;
    const char *doing = "opening the GPU";
    /* From CUDA 12 on, choosing a device starts it, and so can fail as loading a kernel does. */
    if (!cuda_ok(cudaGetDeviceProperties(&properties, cuda->index), doing, err) ||
        !started(cudaSetDevice(cuda->index), &properties, doing, err) ||
        !cuda_ok(cudaDeviceGetAttribute(&ratio, cudaDevAttrSingleToDoublePrecisionPerfRatio,
                                        cuda->index),
                 doing, err) ||
        !cuda_ok(cudaDeviceGetAttribute(&cuda->kilohertz, cudaDevAttrClockRate, cuda->index), doing,
                 err))
        return false;
    cuda->base.fast_doubles = ratio <= FAST_DOUBLE_RATIO;
    cuda->base.two_floats = true;
    cuda->multiprocessors = properties.multiProcessorCount;
    cuda->most_shared_bytes = static_cast<int>(properties.sharedMemPerBlockOptin);
    snprintf(cuda->base.name, sizeof cuda->base.name, "%s", properties.name);

    cudaFuncAttributes attributes;
    return started(cudaFuncGetAttributes(&attributes, add_kernel), &properties,
                   "loading its kernels", err);
}

bool create_stream(CudaDevice *cuda, Error *err)
{
    return cuda_ok(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking),
                   "opening the GPU", err);
}

Device *open_device(const DeviceDesc *desc, Error *err)
{
    int count = count_devices(err);
    if (count == 0)
        return nullptr;
    if (desc->index >= count) {
        error_set(err, ERROR_DEVICE,
                  "there is no CUDA device %d; `fatou devices` lists those that there are",
                  desc->index);
        return nullptr;
    }
    auto *cuda = new CudaDevice{};
    cuda->base.backend = &cuda_backend;
    cuda->index = desc->index;
    if (describe(cuda, err) && create_stream(cuda, err))
        return &cuda->base;
    close_device(&cuda->base);
    return nullptr;
}

/* All threads share a GPU's primary context, and so its memory. Only the stream is new. */
Device *open_sibling(Device *device, Error *err)
{
    auto *sibling = new CudaDevice(*cuda_enter(device));
    if (create_stream(sibling, err))
        return &sibling->base;
    delete sibling;
    return nullptr;
}

void *allocate(Device *device, size_t bytes, Error *err)
{
    cuda_enter(device);
    void *memory = nullptr;
    return cuda_ok(cudaMalloc(&memory, bytes), "allocating memory", err) ? memory : nullptr;
}

void release(Device *device, void *memory)
{
    if (!memory)
        return;
    cudaStreamSynchronize(cuda_enter(device)->stream);
    cudaFree(memory);
}

bool finish(Device *device, Error *err)
{
    return cuda_ok(cudaStreamSynchronize(cuda_enter(device)->stream), "computing", err);
}

/* From pageable memory, the call returns once it has its own copy. */
bool upload(Device *device, void *to, const void *from, size_t bytes, Error *err)
{
    return cuda_ok(
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, cuda_enter(device)->stream),
        "copying to the GPU", err);
}

bool download(Device *device, void *to, const void *from, size_t bytes, Error *err)
{
    return cuda_ok(
               cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, cuda_enter(device)->stream),
               "copying from the GPU", err) &&
           finish(device, err);
}

bool add(Device *device, const int *a, const int *b, int *sum, size_t count, Error *err)
{
    constexpr unsigned BLOCK = 256;
    add_kernel<<<cuda_blocks(count, BLOCK), BLOCK, 0, cuda_enter(device)->stream>>>(a, b, sum,
                                                                                    count);
    return cuda_ok(cudaGetLastError(), "adding vectors", err);
}

} // namespace

const Backend cuda_backend = {
    "cuda",
    count_devices,
    open_device,
    open_sibling,
    close_device,
    allocate,
    release,
    cuda_free_memory,
    upload,
    download,
    finish,
    add,
    &cuda_iterate_ops,
    &cuda_paint_ops,
    &cuda_resample_ops,
    &cuda_piece_ops,
    &cuda_interop_ops,
};
