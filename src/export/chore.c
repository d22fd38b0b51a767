#include "export/chore.h"

#include <assert.h>
#include <string.h>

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

bool chore_wait(Chore *chore, Error *err)
{
    if (!chore->running)
        return true;
    pthread_join(chore->thread, NULL);
    chore->running = false;
    return chore->failure.kind == ERROR_NONE ||
           error_set(err, chore->failure.kind, "%s", chore->failure.message);
}
