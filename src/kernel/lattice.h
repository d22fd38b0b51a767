/* A set of sample positions: a band of a grid that is centred on the view. */
#pragma once

#include "kernel/portable.h"

/* Neighbouring samples are iterated together. Bands give the very same counts as the whole grid if
 * their `top` and `rows` are multiples of this; the last band's `rows` need not be. */
#define LATTICE_ALIGNMENT 8

typedef struct {
    int width, height; /* of the whole grid */
    int top, rows;     /* the band */
    double step;       /* between samples, in half-heights of the view: 2 / height for a picture */
    uint32_t pass;     /* 0 samples the centres of the cells; later passes spread over them */
} Lattice;

typedef struct {
    float x, y;
} Jitter;

/* Where in its cell a pass samples, from -0.5 to 0.5, with y down. The passes follow a
 * low-discrepancy sequence that each cell shifts differently, which turns moire into fine noise. */
KERNEL_FN Jitter lattice_jitter(int x, int y, uint32_t pass)
{
    Jitter jitter = {0, 0};
    if (pass == 0)
        return jitter;
    uint32_t hash = (uint32_t)x * 0x9E3779B1U + (uint32_t)y * 0x85EBCA77U;
    hash = (hash ^ (hash >> 15)) * 0x2C1B3C6DU;
    hash = (hash ^ (hash >> 13)) * 0x297A2D39U;
    hash ^= hash >> 16;
    /* The steps are 2^32 over the plastic number and over its square. */
    jitter.x = (float)(int32_t)((hash & 0xFFFF0000U) + pass * 3242174889U) * 0x1p-32F;
    jitter.y = (float)(int32_t)((hash << 16) + pass * 2447445414U) * 0x1p-32F;
    return jitter;
}
