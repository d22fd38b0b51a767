#include "export/chore.h"

#include <assert.h>
#include <string.h>
#include <time.h>

#define WATCH_NS 20000000L
#define SECOND_NS 1000000000L

static void *chore_main(void *context)
{
    Chore *chore = context;
    chore->task(chore->context, &chore->failure);
    return NULL;
}

bool chore_start(Chore *chore, ChoreTask *task, void *context, Error *err)
{
    assert(!chore->running);
    *chore = (Chore){.task = task, .context = context};
    int code = pthread_create(&chore->thread, NULL, chore_main, chore);
    chore->running = code == 0;
    return chore->running ||
           error_set(err, ERROR_FAILED, "cannot start a thread: %s", strerror(code));
}

static bool take_outcome(Chore *chore, Error *err)
{
    chore->running = false;
    return chore->failure.kind == ERROR_NONE ||
           error_set(err, chore->failure.kind, "%s", chore->failure.message);
}

bool chore_wait(Chore *chore, Error *err)
{
    if (!chore->running)
        return true;
    pthread_join(chore->thread, NULL);
    return take_outcome(chore, err);
}

bool chore_watch(Chore *chore, const Monitor *monitor, const char *stage, Error *err)
{
    if (!chore->running)
        return true;
    do {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + WATCH_NS) / SECOND_NS;
        until.tv_nsec = (until.tv_nsec + WATCH_NS) % SECOND_NS;
        if (pthread_timedjoin_np(chore->thread, NULL, &until) == 0)
            return take_outcome(chore, err);
    } while (monitor_report(monitor, stage, 0, err));
    return false;
}
