/* Work in the background that the window can watch and cancel, and never has to wait for. */
#pragma once

#include "base/monitor.h"
#include "export/chore.h"

#include <stdatomic.h>

typedef bool ErrandTask(void *context, const Monitor *monitor, Error *err);

/* Starts zeroed, and must not move while it runs. */
typedef struct {
    Chore chore;
    ErrandTask *task;
    void *context;
    Error refusal; /* if no thread could be started */
    bool active;   /* from its start until it is collected */
    atomic_bool cancelled, done;
    _Atomic(const char *) stage; /* the tasks' stages are static strings */
    _Atomic(float) fraction;
} Errand;

/* The errand must not be active. It wakes the window when it ends. */
void errand_start(Errand *errand, ErrandTask *task, void *context);
void errand_cancel(Errand *errand);
/* True, once, when the errand has ended. `err` is then filled if it failed or was cancelled. */
bool errand_collect(Errand *errand, Error *err);
/* Cancels it and waits. */
void errand_abandon(Errand *errand);
