#include "viewer/jobs/job.h"

#include "viewer/screen/window.h"

static bool report(void *context, const char *stage, double fraction)
{
    Job *job = context;
    job->stage = stage;
    job->fraction = (float)fraction;
    return !job->cancelled;
}

static bool run(void *context, Error *err)
{
    Job *job = context;
    bool ok = job->task(job->context, &(Monitor){report, job}, err);
    job->done = true;
    window_wake();
    return ok;
}

void job_start(Job *job, JobTask *task, void *context)
{
    job->task = task;
    job->context = context;
    job->active = true;
    job->cancelled = job->done = false;
    job->stage = "starting";
    job->fraction = 0;
    job->refusal = (Error){0};
    if (!chore_start(&job->chore, run, job, &job->refusal))
        job->done = true;
}

void job_cancel(Job *job)
{
    job->cancelled = true;
}

bool job_collect(Job *job, Error *err)
{
    if (!job->active || !job->done)
        return false;
    job->active = false;
    *err = job->refusal;
    chore_wait(&job->chore, err);
    return true;
}

void job_abandon(Job *job)
{
    Error ignored = {0};
    job_cancel(job);
    chore_wait(&job->chore, &ignored);
    job->active = false;
}
