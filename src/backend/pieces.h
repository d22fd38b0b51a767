/* The part of a back end that runs pieces of an orbit, each as kernel/pieces/piece_team.h does. */
#pragma once

#include "backend/backend.h"
#include "kernel/pieces/piece_job.h"

struct PieceOps {
    /* How many of such a job's pieces it runs side by side; 0 if their numbers are too long. */
    int (*width)(const Device *device, const PieceJob *job);
    /* Every pointer is to device memory. */
    bool (*run)(Device *device, const PieceJob *job, Error *err);
};
