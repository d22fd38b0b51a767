/* The entries of cuda_paint_ops that have files of their own. See backend/paint.h. */
#pragma once

#include "kernel/paint.h"

#include "device.cuh"

extern "C" {
#include "backend/paint.h"
}

bool cuda_gather(Device *device, const Count *from, const int *map, Count *to, int count,
                 Error *err);
bool cuda_scatter(Device *device, const Count *from, const int *map, Count *to, int count,
                  Error *err);
bool cuda_sort(Device *device, Count *counts, int count, Buffer *scratch, Error *err);

Fourier *cuda_fourier_create(Device *device, int width, int height, Error *err);
void cuda_fourier_destroy(Device *device, Fourier *fourier);
bool cuda_forward(Device *device, Fourier *fourier, float *plane, Bin *spectrum, Error *err);
bool cuda_backward(Device *device, Fourier *fourier, Bin *spectrum, float *plane, Error *err);
