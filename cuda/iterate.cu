/* Runs the kernels of walk.cuh, a slice at a time. */
#include "iterate.cuh"

#include <algorithm>

struct Iterator {
    CudaDevice *device;
    Job job;
    const WalkKernels *kernels;
    const void *function;
    unsigned resident_blocks; /* of `function` */
    unsigned blocks;
    Pass pass;
    Counter *counters; /* two sets, which jobs use in turn */
    Buffer slots;
    Report *report;
};

namespace
{

/* Far below any display's watchdog. */
constexpr double LONGEST_SLICE_MS = 50;
/* Shorter slices would be mostly launch. */
constexpr double SHORTEST_SLICE_MS = 0.25;

void destroy(Iterator *iterator)
{
    Device *device = &cuda_enter(&iterator->device->base)->base;
    buffer_release(device, &iterator->slots);
    cudaFree(iterator->counters);
    cudaFreeHost(iterator->report);
    delete iterator;
}

Iterator *create(Device *device, Error *err)
{
    auto *iterator = new Iterator{};
    iterator->device = cuda_enter(device);
    size_t bytes = sizeof(Counter) * 2 * COUNTERS;
    const char *doing = "preparing to iterate";
    if (!cuda_ok(cudaMalloc(&iterator->counters, bytes), doing, err) ||
        !cuda_ok(cudaMemsetAsync(iterator->counters, 0, bytes, iterator->device->stream), doing,
                 err) ||
        !cuda_ok(cudaHostAlloc(&iterator->report, sizeof(Report), cudaHostAllocMapped), doing,
                 err) ||
        !cuda_ok(cudaHostGetDevicePointer(&iterator->pass.report, iterator->report, 0), doing,
                 err)) {
        destroy(iterator);
        return nullptr;
    }
    iterator->pass.counters = iterator->counters;
    iterator->pass.spare_counters = iterator->counters + COUNTERS;
    return iterator;
}

bool choose_function(Iterator *iterator, Error *err)
{
    iterator->kernels = iterator->job.float_bits == 32 ? &walk_kernels_32 : &walk_kernels_64;
    const void *function = iterator->kernels->function(&iterator->job);
    if (function == iterator->function)
        return true;
    int blocks = 0;
    if (!cuda_ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, WALK_BLOCK, 0),
                 "loading a kernel", err))
        return false;
    iterator->function = function;
    iterator->resident_blocks = static_cast<unsigned>(blocks * iterator->device->multiprocessors);
    return true;
}

bool begin(Iterator *iterator, const Job *job, Error *err)
{
    Device *device = &cuda_enter(&iterator->device->base)->base;
    iterator->job = *job;
    if (!choose_function(iterator, err))
        return false;
    unsigned samples = job_sample_count(job);
    /* Every counter needs a block. */
    iterator->blocks =
        std::max(std::min(iterator->resident_blocks, cuda_blocks(samples, WALK_BLOCK)), COUNTERS);
    if (!buffer_reserve(device, &iterator->slots,
                        iterator->kernels->slot_bytes * iterator->blocks * WALK_BLOCK, err))
        return false;
    iterator->pass.tiles = samples / WARP;
    iterator->pass.slots = iterator->slots.data;
    iterator->pass.resuming = false;
    return true;
}

bool step(Iterator *iterator, double budget_ms, Slice *slice, Error *err)
{
    CudaDevice *device = cuda_enter(&iterator->device->base);
    Pass *pass = &iterator->pass;
    if (!pass->resuming)
        std::swap(pass->counters, pass->spare_counters);
    pass->cycles = static_cast<unsigned>(
        std::clamp(budget_ms, SHORTEST_SLICE_MS, LONGEST_SLICE_MS) * device->kilohertz);
    *iterator->report = {};
    if (!cuda_ok(iterator->kernels->launch(&iterator->job, *pass, iterator->blocks, device->stream),
                 "iterating", err) ||
        !cuda_ok(cudaStreamSynchronize(device->stream), "iterating", err))
        return false;
    pass->resuming = true;

    Report report = *iterator->report;
    slice->finished = !report.unfinished;
    slice->starved = report.starved != 0;
    /* The last tiles to be drawn are still being worked on. */
    double in_hand = static_cast<double>(iterator->blocks) * WALK_BLOCK / WARP;
    slice->progress =
        slice->finished ? 1 : std::clamp((report.tile - in_hand) / pass->tiles, 0.0, 0.99);
    return true;
}

} // namespace

const IterateOps cuda_iterate_ops = {create, destroy, begin, step};
