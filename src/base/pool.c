#include "base/pool.h"

#include "base/memory.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, drained;
    pthread_t *workers;
    int worker_count;
    int vacancies; /* workers that may still join the current run */
    int busy;      /* workers that have joined it and not left */
    bool closing;
    PoolTask *task;
    void *context;
    int count;
    atomic_int next;
};

static void take_tasks(Pool *pool)
{
    for (int index; (index = atomic_fetch_add(&pool->next, 1)) < pool->count;)
        pool->task(pool->context, index);
}

static void *work(void *argument)
{
    Pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->vacancies == 0) {
            pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        pool->vacancies--;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_tasks(pool);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->drained);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

int pool_usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Pool *pool_create(int threads, Error *err)
{
    if (threads == 0)
        threads = pool_usable_cores();
    Pool *pool = memory_zeroed(1, sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->drained, NULL);
    pool->workers = memory_zeroed((size_t)threads, sizeof *pool->workers);
    for (; pool->worker_count < threads - 1; pool->worker_count++) {
        int code = pthread_create(&pool->workers[pool->worker_count], NULL, work, pool);
        if (code != 0) {
            error_set(err, ERROR_FAILED, "cannot start %d threads: %s", threads, strerror(code));
            pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_destroy(Pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->drained);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool->workers);
    free(pool);
}

int pool_threads(const Pool *pool)
{
    return pool->worker_count + 1;
}

void pool_run(Pool *pool, int count, PoolTask *task, void *context)
{
    /* Waking the workers can take longer than a task. */
    if (count == 1) {
        task(context, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    atomic_store(&pool->next, 0);
    pool->vacancies = pool->worker_count;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);

    take_tasks(pool);

    /* A worker that has not woken yet is not waited for: there is nothing left for it. */
    pthread_mutex_lock(&pool->lock);
    pool->vacancies = 0;
    while (pool->busy > 0)
        pthread_cond_wait(&pool->drained, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
