/* One piece of work on a thread of its own, so that files are written while the device draws. */
#pragma once

#include "base/monitor.h"

#include <pthread.h>

typedef bool ChoreTask(void *context, Error *err);

/* Starts zeroed, and must not move while it runs. */
typedef struct {
    bool running;
    pthread_t thread;
    ChoreTask *task;
    void *context;
    Error failure;
} Chore;

/* Any earlier task must have been waited for. */
bool chore_start(Chore *chore, ChoreTask *task, void *context, Error *err);
/* Waits for the task, if there is one, and fails if it did. */
bool chore_wait(Chore *chore, Error *err);
/* The same, unless the monitor asks to stop first: that leaves the task running. */
bool chore_watch(Chore *chore, const Monitor *monitor, const char *stage, Error *err);
