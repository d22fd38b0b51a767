/* The kernels of typed formulas. The driver compiles them in the background, and they are kept. */
#pragma once

#include "iterate.cuh"

struct TypedKernels;

struct TypedKernel {
    void *function;
    unsigned threads;
    unsigned blocks_a_multiprocessor;
    size_t slot_bytes; /* for each block */
};

TypedKernels *typed_kernels_create(CudaDevice *device, Error *err);
/* Waits for any that is being compiled. Accepts null. */
void typed_kernels_destroy(TypedKernels *kernels);

/* Gives it if it is ready, valid until the next call. Otherwise it sets `compiling`, and works or
 * waits towards it for up to `wait_ms`. */
bool typed_kernel_find(TypedKernels *kernels, const Program *program, double wait_ms,
                       TypedKernel *kernel, bool *compiling, Error *err);
bool typed_kernel_launch(TypedKernels *kernels, const TypedKernel &kernel, const Job *job,
                         const Pass &pass, unsigned blocks, Error *err);
