/* The devices on which a _device test can run its loops. */
#pragma once

#include "backend/backend.h"

#define MOST_DEVICES 4

/* `device`, then if it is the CPU that with each of its other instruction sets; ended by NULL. */
typedef struct {
    Device *each[MOST_DEVICES + 1];
} Devices;

Devices devices_like(Device *device);
/* Closes all but the first. */
void devices_close(Devices *devices);
