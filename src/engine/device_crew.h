/* A Crew that gives each job of pieces to whichever is quickest: this thread's vectors, those of a
 * pool, or a GPU. It times every job, and so learns what they cost on this machine as it is now. */
#pragma once

#include "backend/backend.h"
#include "base/pool.h"
#include "orbit/crew.h"

/* What these point to must outlast the crew, and be idle while it works. Any may be NULL. */
typedef struct {
    Pool *pool;
    Device *device;           /* it is used if it is a GPU, until it fails */
    const char *instructions; /* as in DeviceDesc */
    bool eager;               /* for tests: all work goes to the device, or else to the pool */
} CrewDesc;

Crew *crew_create(const CrewDesc *desc);
/* With threads of its own. Unless the CPU is asked for, it opens a GPU in the background once it
 * has lived long enough to repay that. It does without whatever it cannot get. */
Crew *crew_open(DeviceDesc desc);
void crew_destroy(Crew *crew);
