#include "engine/device_crew.h"

#include "backend/backends.h"
#include "backend/cpu_pieces.h"
#include "base/clock.h"
#include "base/future.h"
#include "base/memory.h"
#include "engine/piece_transfer.h"

#include <stdlib.h>

/* A job is cut into slices of about this long, between which it can be stopped, and a GPU can draw.
 * A slice has at least so many pieces for each place, which evens out their lengths. */
#define SLICE_MS 8
#define LEAST_ROUNDS 4
#define EAGER_PARTS 2
/* Opening and closing a GPU take about this long. */
#define GPU_OPENING_MS 500
#define GPU_BYTES_PER_MS 8e6
/* Rounding a point, in the units of piece_step_work. The lanes of a vector do it in turn. */
#define POINT_WORK 50
/* On a GPU, work is counted in terms of a column. A step has so many besides, and each stands for
 * so much of piece_step_work if all of a team's threads are busy. */
#define TEAM_STEP_TERMS 50
#define TEAM_WORK_A_TERM 512
/* The weight of a new timing. A hand that is passed over creeps back towards the first guess, so
 * that one bad moment does not rule it out for good. */
#define LEARNING_RATE 0.4
#define FORGETTING_RATE 0.01
/* No timing counts as more than this many times what was expected. */
#define MOST_SURPRISE 4
#define VECTOR_BYTES 64

typedef enum { BY_CALLER, BY_POOL, BY_GPU, HAND_COUNT } HandKind;

/* A job takes the latency, and the pace for each unit of work in the longest line of it. */
typedef struct {
    double latency_ms, pace_ms;
} Timing;

static const Timing FIRST_GUESSES[HAND_COUNT] = {{0, 0.25e-6}, {0.02, 0.25e-6}, {0.1, 7e-6}};

typedef struct {
    Crew crew;
    Timing timings[HAND_COUNT];
    const PieceKernel *kernel;
    Pool *pool;
    Device *device;
    bool lost; /* the device has failed */
    Buffer block;

    /* For crew_open. */
    Pool *own_pool;
    bool wants_gpu;
    int gpu_index;
    double created_ms;
    Future opening;
    Device *opened;
} DeviceCrew;

static bool open_gpu(void *context, const Monitor *monitor, Error *err)
{
    (void)monitor;
    DeviceCrew *crew = context;
    DeviceDesc desc = {.backend = "cuda", .index = crew->gpu_index};
    crew->opened = device_open(&desc, NULL, err);
    return crew->opened != NULL;
}

static void look_for_gpu(DeviceCrew *crew, double coming_ms)
{
    if (crew->wants_gpu && !crew->opening.active &&
        clock_ms() - crew->created_ms + coming_ms > GPU_OPENING_MS)
        future_start(&crew->opening, open_gpu, crew);
    if (!future_ready(&crew->opening, 0))
        return;
    future_abandon(&crew->opening);
    crew->wants_gpu = false;
    crew->device = crew->opened;
}

/* How many of the job's pieces it runs side by side; 0 if it cannot. */
static int width_of(const DeviceCrew *crew, HandKind kind, const PieceJob *job)
{
    if (kind == BY_GPU)
        return crew->device && !crew->lost ? crew->device->backend->pieces->width(crew->device, job)
                                           : 0;
    int threads = crew->pool ? pool_threads(crew->pool) : 1;
    return crew->kernel->lanes * (kind == BY_CALLER ? 1 : threads > 1 ? threads : 0);
}

static double piece_work(const DeviceCrew *crew, HandKind kind, const PieceJob *job, PieceSize size)
{
    /* A team waits for its carries, for its longest column, and for its threads' other columns. */
    if (kind == BY_GPU)
        return size.steps * (TEAM_STEP_TERMS * (job->power > 2 ? job->power : 1) +
                             sqrt(size.step_work) / 2 + size.step_work / TEAM_WORK_A_TERM);
    return size.steps * (size.step_work + (job->points ? POINT_WORK * crew->kernel->lanes : 0));
}

/* What a job's time is made of. */
typedef struct {
    double latency_ms, working_ms, copying_ms;
} Estimate;

static Estimate estimate(const DeviceCrew *crew, HandKind kind, const PieceJob *job, PieceLoad load)
{
    int width = width_of(crew, kind, job);
    if (width == 0)
        return (Estimate){.working_ms = INFINITY};
    double rounds = ceil((double)job->piece_count / width);
    double line = fmax(rounds * piece_work(crew, kind, job, load.mean),
                       piece_work(crew, kind, job, load.most));
    double bytes = kind == BY_GPU ? piece_transfer_bytes(job, load.mean.steps) : 0;
    return (Estimate){crew->timings[kind].latency_ms, crew->timings[kind].pace_ms * line,
                      bytes / GPU_BYTES_PER_MS};
}

static double total_ms(Estimate estimate)
{
    return estimate.latency_ms + estimate.working_ms + estimate.copying_ms;
}

/* The lanes of a vector all take the steps and digits of the one that has most. */
static PieceLoad load_of(const DeviceCrew *crew, HandKind kind, const PieceJob *job)
{
    int lanes = kind == BY_GPU ? 1 : crew->kernel->lanes;
    PieceLoad load = {0};
    double work = 0;
    for (int first = 0; first < job->piece_count; first += lanes) {
        int count = job->piece_count - first < lanes ? job->piece_count - first : lanes;
        OrbitPiece most = {0};
        for (int k = first; k < first + count; k++) {
            most.steps = job->pieces[k].steps > most.steps ? job->pieces[k].steps : most.steps;
            most.digits = job->pieces[k].digits > most.digits ? job->pieces[k].digits : most.digits;
        }
        PieceSize size = {most.steps, piece_step_work(job, most.digits)};
        load.mean.steps += size.steps * count;
        work += size.steps * count * size.step_work;
        if (size.steps * size.step_work > load.most.steps * load.most.step_work)
            load.most = size;
    }
    load.mean = (PieceSize){load.mean.steps / job->piece_count, work / load.mean.steps};
    return load;
}

/* Takes the load from the job's pieces, unless one is given. */
static HandKind choose_hand(const DeviceCrew *crew, const PieceJob *job, const PieceLoad *given,
                            double *ms)
{
    HandKind best = BY_CALLER;
    *ms = INFINITY;
    for (HandKind kind = BY_CALLER; kind < HAND_COUNT; kind++) {
        double cost =
            total_ms(estimate(crew, kind, job, given ? *given : load_of(crew, kind, job)));
        if (cost < (crew->crew.eager ? INFINITY : *ms)) {
            best = kind;
            *ms = cost;
        }
    }
    return best;
}

static double cost_ms(Crew *base, const PieceJob *job, PieceLoad load)
{
    double ms = 0;
    DeviceCrew *crew = (DeviceCrew *)base;
    look_for_gpu(crew, 0);
    choose_hand(crew, job, &load, &ms);
    return ms;
}

static void approach(double *value, double goal, double rate)
{
    *value += rate * (goal - *value);
}

/* The latency and the pace share the blame as they shared the time. */
static void learn(DeviceCrew *crew, HandKind kind, Estimate expected, double ms)
{
    for (HandKind other = 0; other < HAND_COUNT; other++) {
        Timing *timing = &crew->timings[other];
        Timing guess = FIRST_GUESSES[other];
        approach(&timing->latency_ms, fmin(timing->latency_ms, guess.latency_ms), FORGETTING_RATE);
        approach(&timing->pace_ms, fmin(timing->pace_ms, guess.pace_ms), FORGETTING_RATE);
    }
    Timing *timing = &crew->timings[kind];
    double ratio = fmin(ms / total_ms(expected), MOST_SURPRISE);
    double rate = LEARNING_RATE / total_ms(expected);
    approach(&timing->latency_ms, timing->latency_ms * ratio, rate * expected.latency_ms);
    approach(&timing->pace_ms, timing->pace_ms * ratio, rate * expected.working_ms);
}

typedef struct {
    const PieceKernel *kernel;
    const PieceJob *job;
    atomic_int next;
} Share;

static void run_batches(void *context, int thread)
{
    (void)thread;
    Share *share = context;
    int lanes = share->kernel->lanes;
    char *block = memory_resize(NULL, share->kernel->scratch_bytes(share->job) + VECTOR_BYTES, 1);
    void *scratch = block + (0 - (uintptr_t)block) % VECTOR_BYTES;
    for (int first; (first = atomic_fetch_add(&share->next, lanes)) < share->job->piece_count;)
        share->kernel->run(share->job, first, scratch);
    free(block);
}

/* Why a GPU has failed is left for whatever else uses it to find out. */
static void run_part(DeviceCrew *crew, HandKind kind, const PieceJob *job)
{
    Share share = {.kernel = crew->kernel, .job = job};
    if (kind == BY_CALLER) {
        run_batches(&share, 0);
    } else if (kind == BY_POOL) {
        int batches = (job->piece_count + crew->kernel->lanes - 1) / crew->kernel->lanes;
        int threads = pool_threads(crew->pool);
        pool_run(crew->pool, batches < threads ? batches : threads, run_batches, &share);
    } else {
        crew->lost = !piece_transfer_run(crew->device, &crew->block, job, &(Error){0});
    }
}

static PieceJob pieces_from(const PieceJob *job, int first)
{
    PieceJob rest = *job;
    ptrdiff_t slope = (ptrdiff_t)first * job->slope_count;
    rest.piece_count -= first;
    rest.pieces += first;
    rest.starts += (ptrdiff_t)first * job->stride;
    rest.ends += (ptrdiff_t)first * job->stride;
    rest.slopes += slope * job->slope_digits;
    rest.slope_exponents += slope;
    if (job->points)
        rest.points = piece_points(job, rest.pieces[0]);
    return rest;
}

/* Cuts the job down to its first pieces, and those into parts, so that each part is a slice. */
static Estimate cut_slices(const DeviceCrew *crew, HandKind kind, PieceJob *job, double whole_ms)
{
    double width = width_of(crew, kind, job);
    double rounds = ceil(job->piece_count / width * SLICE_MS / whole_ms);
    job->piece_count = (int)fmin(fmax(rounds, LEAST_ROUNDS) * width, job->piece_count);
    PieceLoad load = load_of(crew, kind, job);
    Estimate expected = estimate(crew, kind, job, load);
    double parts = crew->crew.eager ? EAGER_PARTS : 1;
    job->part_count = (int)fmax(parts, fmin(expected.working_ms / SLICE_MS, load.most.steps));
    return expected;
}

static bool run(Crew *base, const PieceJob *job, const Monitor *monitor, Error *err)
{
    DeviceCrew *crew = (DeviceCrew *)base;
    for (int first = 0; first < job->piece_count;) {
        PieceJob group = pieces_from(job, first);
        double whole_ms = 0;
        HandKind kind = choose_hand(crew, &group, NULL, &whole_ms);
        look_for_gpu(crew, whole_ms);
        Estimate expected = cut_slices(crew, kind, &group, whole_ms);
        double began = clock_ms();
        for (; group.part < group.part_count && !(kind == BY_GPU && crew->lost); group.part++) {
            double done = first + (double)group.piece_count * group.part / group.part_count;
            if (!monitor_report(monitor, "", done / job->piece_count, err))
                return false;
            run_part(crew, kind, &group);
        }
        double ms = clock_ms() - began;
        if (kind == BY_GPU && crew->lost)
            continue;
        learn(crew, kind, expected, ms);
        first += group.piece_count;
    }
    return true;
}

Crew *crew_create(const CrewDesc *desc)
{
    DeviceCrew *crew = memory_zeroed(1, sizeof *crew);
    crew->crew = (Crew){cost_ms, run, desc->eager};
    memcpy(crew->timings, FIRST_GUESSES, sizeof FIRST_GUESSES);
    crew->kernel = piece_kernel_for(desc->instructions);
    crew->pool = desc->pool;
    if (desc->device && (desc->device->backend->free_memory || desc->eager))
        crew->device = desc->device;
    return &crew->crew;
}

Crew *crew_open(DeviceDesc desc)
{
    Pool *pool = pool_create(desc.threads, &(Error){0});
    DeviceCrew *crew =
        (DeviceCrew *)crew_create(&(CrewDesc){.pool = pool, .instructions = desc.instructions});
    crew->own_pool = pool;
    crew->wants_gpu = !desc.backend || strcmp(desc.backend, "cpu") != 0;
    crew->gpu_index = desc.index;
    crew->created_ms = clock_ms();
    return &crew->crew;
}

void crew_destroy(Crew *crew)
{
    DeviceCrew *whole = (DeviceCrew *)crew;
    if (!whole)
        return;
    future_abandon(&whole->opening);
    if (whole->device)
        buffer_release(whole->device, &whole->block);
    device_close(whole->opened);
    pool_destroy(whole->own_pool);
    free(whole);
}
