/* Runs the kernels of walk.cuh, or a typed formula's, a slice at a time. */
#include "iterate.cuh"
#include "typed.cuh"

#include <algorithm>

struct Iterator {
    CudaDevice *device;
    Job job;
    const WalkKernel *kernel;
    unsigned resident_blocks; /* of `kernel` */
    TypedKernels *typed;      /* null until a job has a program */
    unsigned blocks, threads;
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
/* Progress is an estimate, and must not read as done before it is. */
constexpr double MOST_PROGRESS = 0.99;

void destroy(Iterator *iterator)
{
    Device *device = &cuda_enter(&iterator->device->base)->base;
    typed_kernels_destroy(iterator->typed);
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

bool choose_kernel(Iterator *iterator, Error *err)
{
    const Job *job = &iterator->job;
    const WalkKernel *kernel = job->float_bits == 32   ? walk_kernel_32(job)
                               : job->float_bits == 64 ? walk_kernel_64(job)
                                                       : walk_kernel_48(job);
    if (kernel == iterator->kernel)
        return true;
    int blocks = 0;
    if (!cuda_ok(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                     &blocks, kernel->function, static_cast<int>(kernel->threads), 0),
                 "loading a kernel", err))
        return false;
    iterator->kernel = kernel;
    iterator->resident_blocks = static_cast<unsigned>(blocks * iterator->device->multiprocessors);
    return true;
}

bool size_grid(Iterator *iterator, unsigned resident_blocks, unsigned threads, size_t slot_bytes,
               Error *err)
{
    unsigned samples = job_sample_count(&iterator->job);
    /* Every counter needs a warp. */
    iterator->blocks = std::max(std::min(resident_blocks, cuda_blocks(samples, threads)),
                                cuda_blocks(COUNTERS * WARP, threads));
    iterator->threads = threads;
    if (!buffer_reserve(&iterator->device->base, &iterator->slots, slot_bytes * iterator->blocks,
                        err))
        return false;
    iterator->pass.tiles = samples / WARP;
    iterator->pass.slots = iterator->slots.data;
    return true;
}

bool begin(Iterator *iterator, const Job *job, Error *err)
{
    CudaDevice *device = cuda_enter(&iterator->device->base);
    iterator->job = *job;
    iterator->pass.resuming = false;
    iterator->report->lost = 0;
    if (job->program && !iterator->typed)
        iterator->typed = typed_kernels_create(device, err);
    if (job->program)
        return iterator->typed != nullptr;
    return choose_kernel(iterator, err) &&
           size_grid(iterator, iterator->resident_blocks, iterator->kernel->threads,
                     iterator->kernel->slot_bytes, err);
}

/* It takes a step of its own, so that the wait does not count as iterating. */
bool await_typed_kernel(Iterator *iterator, double budget_ms, TypedKernel *kernel, Slice *slice,
                        Error *err)
{
    const Program *program = iterator->job.program;
    if (!typed_kernel_find(iterator->typed, program, budget_ms, kernel, &slice->compiling, err))
        return false;
    if (slice->compiling || iterator->pass.resuming)
        return true;
    auto multiprocessors = static_cast<unsigned>(iterator->device->multiprocessors);
    return size_grid(iterator, kernel->blocks_a_multiprocessor * multiprocessors, kernel->threads,
                     kernel->slot_bytes, err);
}

bool step(Iterator *iterator, double budget_ms, Slice *slice, Error *err)
{
    CudaDevice *device = cuda_enter(&iterator->device->base);
    const Job *job = &iterator->job;
    Pass *pass = &iterator->pass;
    TypedKernel typed = {};
    *slice = {};
    if (job->program && !await_typed_kernel(iterator, budget_ms, &typed, slice, err))
        return false;
    if (slice->compiling)
        return true;
    if (!pass->resuming)
        std::swap(pass->counters, pass->spare_counters);
    pass->cycles = static_cast<unsigned>(
        std::clamp(budget_ms, SHORTEST_SLICE_MS, LONGEST_SLICE_MS) * device->kilohertz);
    *iterator->report = {0, 0, iterator->report->lost, 0};
    bool launched =
        job->program
            ? typed_kernel_launch(iterator->typed, typed, job, *pass, iterator->blocks, err)
            : cuda_ok(iterator->kernel->launch(job, *pass, iterator->blocks, device->stream),
                      "iterating", err);
    if (!launched || !cuda_ok(cudaStreamSynchronize(device->stream), "iterating", err))
        return false;
    pass->resuming = true;

    Report report = *iterator->report;
    slice->finished = !report.unfinished;
    slice->starved = report.starved != 0;
    slice->lost = report.lost != 0;
    /* The last tiles to be drawn are still being worked on. */
    double in_hand = static_cast<double>(iterator->blocks) * iterator->threads / WARP;
    slice->progress =
        slice->finished ? 1 : std::clamp((report.tile - in_hand) / pass->tiles, 0.0, MOST_PROGRESS);
    return true;
}

} // namespace

const IterateOps cuda_iterate_ops = {create, destroy, begin, step};
