/* The colouring's use of Thrust, which is slow to compile. */
#include "paint.cuh"

#include <new>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

namespace
{

/* Lends Thrust a Buffer, so that a sort in every frame allocates nothing. A sort takes one block.
 */
struct Lender {
    using value_type = char;

    char *allocate(std::ptrdiff_t bytes)
    {
        if (lent || !buffer_reserve(device, scratch, static_cast<size_t>(bytes), err))
            throw std::bad_alloc();
        lent = true;
        return static_cast<char *>(scratch->data);
    }

    void deallocate(char *, size_t)
    {
        lent = false;
    }

    Device *device;
    Buffer *scratch;
    Error *err;
    bool lent;
};

/* No exception may reach the C code above. */
template <typename Work>
bool guarded(const char *doing, Error *err, Work work)
{
    try {
        work();
    } catch (const thrust::system_error &failure) {
        return cuda_ok(static_cast<cudaError_t>(failure.code().value()), doing, err);
    } catch (const std::bad_alloc &) {
        return cuda_ok(cudaErrorMemoryAllocation, doing, err);
    }
    return true;
}

} // namespace

bool cuda_gather(Device *device, const Count *from, const int *map, Count *to, int count,
                 Error *err)
{
    cudaStream_t stream = cuda_enter(device)->stream;
    return guarded("gathering counts", err, [&] {
        thrust::gather(thrust::cuda::par.on(stream), map, map + count, from, to);
    });
}

bool cuda_scatter(Device *device, const Count *from, const int *map, Count *to, int count,
                  Error *err)
{
    cudaStream_t stream = cuda_enter(device)->stream;
    return guarded("scattering counts", err, [&] {
        thrust::scatter(thrust::cuda::par.on(stream), from, from + count, map, to);
    });
}

bool cuda_sort(Device *device, Count *counts, int count, Buffer *scratch, Error *err)
{
    cudaStream_t stream = cuda_enter(device)->stream;
    Lender lender = {device, scratch, err, false};
    return guarded("sorting counts", err, [&] {
        thrust::sort(thrust::cuda::par(lender).on(stream), counts, counts + count);
    });
}
