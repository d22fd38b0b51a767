#include "engine/piece_transfer.h"

#define ALIGNMENT 256

enum { PIECES, PARAMETER, STARTS, ENDS, SLOPES, EXPONENTS, POINTS, ARRAY_COUNT };

static void measure(const PieceJob *job, size_t steps, size_t bytes[ARRAY_COUNT])
{
    size_t count = (size_t)job->piece_count;
    size_t slopes = count * (size_t)job->slope_count;
    bytes[PIECES] = count * sizeof(OrbitPiece);
    bytes[PARAMETER] = (size_t)job->stride * sizeof(Digit);
    bytes[STARTS] = bytes[ENDS] = count * bytes[PARAMETER];
    bytes[SLOPES] = slopes * (size_t)job->slope_digits * sizeof(Digit);
    bytes[EXPONENTS] = slopes * sizeof(int);
    bytes[POINTS] = job->points ? steps * sizeof(FloatexpComplex) : 0;
}

double piece_transfer_bytes(const PieceJob *job, double steps_of_a_piece)
{
    size_t bytes[ARRAY_COUNT];
    measure(job, (size_t)(steps_of_a_piece * job->piece_count), bytes);
    double total = 0;
    for (int array = 0; array < ARRAY_COUNT; array++)
        total += (double)bytes[array];
    return total;
}

bool piece_transfer_run(Device *device, Buffer *block, const PieceJob *job, Error *err)
{
    const OrbitPiece *last = &job->pieces[job->piece_count - 1];
    size_t bytes[ARRAY_COUNT];
    measure(job, last->first_step + last->steps - job->pieces[0].first_step, bytes);
    size_t offsets[ARRAY_COUNT + 1] = {0};
    for (int array = 0; array < ARRAY_COUNT; array++)
        offsets[array + 1] =
            offsets[array] + (bytes[array] + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    /* A GPU is slow to allocate, and each pass needs more than the last. */
    size_t total = offsets[ARRAY_COUNT];
    if (total > block->capacity && !buffer_reserve(device, block, 2 * total, err))
        return false;
    void *arrays[ARRAY_COUNT];
    for (int array = 0; array < ARRAY_COUNT; array++)
        arrays[array] = (char *)block->data + offsets[array];
    PieceJob there = *job;
    there.pieces = arrays[PIECES];
    there.c = arrays[PARAMETER];
    there.starts = arrays[STARTS];
    there.ends = arrays[ENDS];
    there.slopes = arrays[SLOPES];
    there.slope_exponents = arrays[EXPONENTS];
    there.points = job->points ? arrays[POINTS] : NULL;

    const Backend *backend = device->backend;
    const void *inputs[] = {job->pieces, job->c, job->starts};
    void *outputs[] = {job->ends, job->slopes, job->slope_exponents, job->points};
    bool ok = true;
    for (int array = 0; ok && job->part == 0 && array < ENDS; array++)
        ok = backend->upload(device, arrays[array], inputs[array], bytes[array], err);
    ok = ok && backend->pieces->run(device, &there, err);
    if (job->part + 1 < job->part_count)
        return ok && backend->finish(device, err);
    for (int array = ENDS; ok && array < ARRAY_COUNT; array++)
        ok = bytes[array] == 0 ||
             backend->download(device, outputs[array - ENDS], arrays[array], bytes[array], err);
    return ok;
}
