/* Whatever runs the pieces of an orbit: a CPU's vectors, its threads or a GPU. engine/device_crew.h
 * makes one. No result depends on it, or on there being one. One thread at a time may use it. */
#pragma once

#include "base/monitor.h"
#include "kernel/pieces/piece_job.h"

typedef struct {
    double steps, step_work; /* the second as piece_step_work gives it */
} PieceSize;

/* Of the pieces of a job. */
typedef struct {
    PieceSize mean, most;
} PieceLoad;

typedef struct Crew Crew;

struct Crew {
    /* How long a job would take. Its pointers are not followed. */
    double (*cost_ms)(Crew *crew, const PieceJob *job, PieceLoad load);
    /* Runs a job that is in the host's memory. Fails only if the monitor stops it. */
    bool (*run)(Crew *crew, const PieceJob *job, const Monitor *monitor, Error *err);
    bool eager; /* it is given all that can be cut into pieces, whatever that costs */
};
