/* How long work reports its progress and learns that it should stop. */
#pragma once

#include "base/error.h"

/* A stage that the user is told of in words, as it may take far longer than they would think. */
#define STAGE_SLOW "Long arithmetic (slow)"

typedef struct {
    /* Called often, on the working thread. `fraction` is of the stage. False asks it to stop. */
    bool (*report)(void *context, const char *stage, double fraction);
    void *context;
} Monitor;

/* Fails with ERROR_CANCELLED if the work should stop. A NULL monitor never stops it. */
static inline bool monitor_report(const Monitor *monitor, const char *stage, double fraction,
                                  Error *err)
{
    return !monitor || monitor->report(monitor->context, stage, fraction) ||
           error_set(err, ERROR_CANCELLED, "interrupted");
}
