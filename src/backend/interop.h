/* Lets a device write into an OpenGL buffer object. Every call needs the buffer's OpenGL context to
 * be current on the calling thread. */
#pragma once

#include "backend/backend.h"

typedef struct SharedBuffer SharedBuffer;

struct InteropOps {
    /* Whether OpenGL runs on this very device. If not, `err` says so. */
    bool (*available)(Device *device, Error *err);
    /* The buffer's storage must not be reallocated until it is unshared. */
    SharedBuffer *(*share)(Device *device, unsigned gl_buffer, Error *err);
    void (*unshare)(Device *device, SharedBuffer *buffer); /* accepts NULL */
    /* Device memory, to be overwritten, valid until `unmap`. OpenGL may not use it meanwhile. */
    void *(*map)(Device *device, SharedBuffer *buffer, Error *err);
    bool (*unmap)(Device *device, SharedBuffer *buffer, Error *err);
};
