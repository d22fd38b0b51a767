/* A back end's colouring. Every array is device memory. */
#pragma once

#include "backend/backend.h"
#include "kernel/paint.h"

/* Plans for transforming one size of real plane. Its spectrum has `height` rows of `width / 2 + 1`
 * bins. Each side is at least 2. Both must begin at a multiple of 16 bytes. */
typedef struct Fourier Fourier;

struct PaintOps {
    bool (*paint)(Device *device, const PaintJob *job, Error *err);

    /* to[i] = from[map[i]], and to[map[i]] = from[i]. */
    bool (*gather)(Device *device, const Count *from, const int *map, Count *to, int count,
                   Error *err);
    bool (*scatter)(Device *device, const Count *from, const int *map, Count *to, int count,
                    Error *err);
    /* Into rising order. `scratch` belongs to the caller, and grows as the sort needs. */
    bool (*sort)(Device *device, Count *counts, int count, Buffer *scratch, Error *err);

    /* Fails with ERROR_FAILED if the back end's FFT library is not installed. */
    Fourier *(*fourier_create)(Device *device, int width, int height, Error *err);
    void (*fourier_destroy)(Device *device, Fourier *fourier); /* accepts NULL */
    /* There and back multiplies by width * height. The way back spoils the spectrum. */
    bool (*forward)(Device *device, Fourier *fourier, float *plane, Bin *spectrum, Error *err);
    bool (*backward)(Device *device, Fourier *fourier, Bin *spectrum, float *plane, Error *err);
    /* spectrum[i] *= by[i]. */
    bool (*multiply)(Device *device, Bin *spectrum, const Bin *by, int count, Error *err);
};
