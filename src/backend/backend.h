/* A back end is a table of functions; a Device is one opened. One thread at a time may use a
 * Device, so a background job opens its own. Calls on a Device take effect in order. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct Device Device;
typedef struct IterateOps IterateOps;   /* backend/iterate.h */
typedef struct PaintOps PaintOps;       /* backend/paint.h */
typedef struct ResampleOps ResampleOps; /* backend/resample.h */
typedef struct PieceOps PieceOps;       /* backend/pieces.h */
typedef struct InteropOps InteropOps;   /* backend/interop.h */

typedef struct {
    const char *backend;      /* "cuda" or "cpu"; NULL or "auto" takes the first that works */
    int index;                /* which GPU */
    int threads;              /* 0 uses every core */
    const char *instructions; /* the CPU's set, such as "AVX2"; NULL takes the fastest */
    bool baseline;            /* plain scalar loops on the CPU, for the benchmark */
} DeviceDesc;

typedef struct {
    const char *name;
    /* How many devices there are. With none, `err` says why, and what to do about it. */
    int (*count)(Error *err);
    Device *(*open)(const DeviceDesc *desc, Error *err);
    /* A device with the same memory, for another thread to move data through. Its calls do not wait
     * for this one's, so it has to `finish` before this one reads what it wrote. Either may release
     * a block that neither is using. */
    Device *(*open_sibling)(Device *device, Error *err);
    void (*close)(Device *device);

    void *(*allocate)(Device *device, size_t bytes, Error *err);
    void (*release)(Device *device, void *memory); /* accepts NULL */
    /* The bytes that could be allocated now. NULL if the device's memory is the host's. */
    size_t (*free_memory)(Device *device);
    /* The host's memory is free for other use once these return. */
    bool (*upload)(Device *device, void *to, const void *from, size_t bytes, Error *err);
    bool (*download)(Device *device, void *to, const void *from, size_t bytes, Error *err);
    /* Waits until every earlier call has taken effect. */
    bool (*finish)(Device *device, Error *err);

    /* The smoke test: sum[i] = a[i] + b[i], all in device memory. */
    bool (*add)(Device *device, const int *a, const int *b, int *sum, size_t count, Error *err);

    const IterateOps *iterate;
    const PaintOps *paint;
    const ResampleOps *resample;
    const PieceOps *pieces;
    const InteropOps *interop; /* NULL if it cannot write into OpenGL's buffers */
} Backend;

/* The first member of each back end's own device. */
struct Device {
    const Backend *backend;
    char name[320];
    bool fast_doubles;
    bool two_floats;  /* it has loops in that number type */
    int host_threads; /* the most that may work on its behalf */
};

void device_close(Device *device);

/* Device memory that grows on demand. Starts zeroed. */
typedef struct {
    void *data;
    size_t capacity;
} Buffer;

/* Makes room for `bytes`. The contents are lost if it has to grow. */
bool buffer_reserve(Device *device, Buffer *buffer, size_t bytes, Error *err);
/* Reserves, then uploads. */
bool buffer_upload(Device *device, Buffer *buffer, const void *from, size_t bytes, Error *err);
void buffer_release(Device *device, Buffer *buffer);
