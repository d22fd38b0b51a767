/* What the kernel of shaders/typed_kernel.ptx expects of its caller. */
#pragma once

#include <stdint.h>

#define PTX_ENTRY "typed_kernel"
#define PTX_THREADS 128    /* of a block */
#define PTX_MOST_WORDS 384 /* a kernel's parameters may take 4 KiB */

/* As in cuda/iterate.cuh. */
#define PTX_COUNTERS 32
#define PTX_COUNTER_BYTES 128
enum {
    PTX_REPORT_UNFINISHED = 0,
    PTX_REPORT_STARVED = 4,
    PTX_REPORT_LOST = 8,
    PTX_REPORT_TILE = 12
};

/* Its parameters, in order. */
typedef struct {
    const void *counters, *spare_counters, *slots, *report;
    const void *counts, *details, *efforts, *wanted;
    const void *more_words;
    uint32_t tiles, cycles, resuming, only_lost;
    uint32_t width, rows, top, pass;
    float centre_x, centre_y; /* of the lattice, in columns and rows from the band's first sample */
    uint64_t words[PTX_MOST_WORDS];
} PtxLaunch;
