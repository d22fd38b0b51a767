/* The CPU's loops for pieces of an orbit, compiled once for each instruction set. */
#pragma once

#include "backend/pieces.h"

typedef struct {
    int lanes;
    size_t (*scratch_bytes)(const PieceJob *job);
    /* Runs that many pieces from `first` on. `scratch` is aligned for any vector. */
    void (*run)(const PieceJob *job, int first, void *scratch);
} PieceKernel;

extern const PieceKernel pieces_avx512, pieces_avx2, pieces_basic;

/* For the instruction set of that name, or the fastest that this CPU has if it is NULL. */
const PieceKernel *piece_kernel_for(const char *instructions);

/* A GPU's arithmetic, which is slow here. */
extern const PieceOps cpu_piece_ops;
