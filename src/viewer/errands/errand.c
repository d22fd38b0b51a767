#include "viewer/errands/errand.h"

#include "viewer/screen/window.h"

#include <mpfr.h>

static bool report(void *context, const char *stage, double fraction)
{
    Errand *errand = context;
    errand->stage = stage;
    errand->fraction = (float)fraction;
    return !errand->cancelled;
}

static bool run(void *context, Error *err)
{
    Errand *errand = context;
    bool ok = errand->task(errand->context, &(Monitor){report, errand}, err);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* or it would outlive the thread */
    errand->done = true;
    window_wake();
    return ok;
}

void errand_start(Errand *errand, ErrandTask *task, void *context)
{
    errand->task = task;
    errand->context = context;
    errand->active = true;
    errand->cancelled = errand->done = false;
    errand->stage = "Starting";
    errand->fraction = 0;
    errand->refusal = (Error){0};
    if (!chore_start(&errand->chore, run, errand, &errand->refusal))
        errand->done = true;
}

void errand_cancel(Errand *errand)
{
    errand->cancelled = true;
}

bool errand_collect(Errand *errand, Error *err)
{
    if (!errand->active || !errand->done)
        return false;
    errand->active = false;
    *err = errand->refusal;
    chore_wait(&errand->chore, err);
    return true;
}

void errand_abandon(Errand *errand)
{
    Error ignored = {0};
    errand_cancel(errand);
    chore_wait(&errand->chore, &ignored);
    errand->active = false;
}
