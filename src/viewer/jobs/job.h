/* Work in the background that the window can watch and cancel, and never has to wait for. */
#pragma once

#include "base/monitor.h"
#include "export/chore.h"

#include <stdatomic.h>

typedef bool JobTask(void *context, const Monitor *monitor, Error *err);

/* Starts zeroed, and must not move while it runs. */
typedef struct {
    Chore chore;
    JobTask *task;
    void *context;
    Error refusal; /* if no thread could be started */
    bool active;   /* from its start until it is collected */
    atomic_bool cancelled, done;
    _Atomic(const char *) stage; /* the tasks' stages are static strings */
    _Atomic(float) fraction;
} Job;

/* The job must not be active. It wakes the window when it ends. */
void job_start(Job *job, JobTask *task, void *context);
void job_cancel(Job *job);
/* True, once, when the job has ended. `err` is then filled if it failed or was cancelled. */
bool job_collect(Job *job, Error *err);
/* Cancels it and waits. */
void job_abandon(Job *job);
