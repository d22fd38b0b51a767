/* Carries an engine's picture into a texture: straight from the device through a pixel buffer
 * object where it can, and otherwise through the host's memory. */
#pragma once

#include "backend/interop.h"
#include "engine/engine.h"

typedef struct {
    Device *device;
    bool direct;
    Error detour; /* why a device that has interop goes without it */
    unsigned gl_buffer;
    SharedBuffer *shared;
    void *host_pixels;
    size_t capacity; /* of whichever buffer is in use */
} Transfer;

Transfer transfer_begin(Device *device);
/* Accepts a zeroed Transfer, and leaves one. */
void transfer_end(Transfer *transfer);

bool transfer_picture(Transfer *transfer, Engine *engine, unsigned texture, Error *err);
