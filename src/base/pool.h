/* Threads that share out numbered tasks. One thread at a time may use a pool. */
#pragma once

#include "base/error.h"

typedef struct Pool Pool;
typedef void PoolTask(void *context, int index);

/* How many cores this process may use. */
int pool_usable_cores(void);

/* `threads` counts the caller; 0 means one for each usable core. */
Pool *pool_create(int threads, Error *err);
void pool_destroy(Pool *pool);
int pool_threads(const Pool *pool);

/* Runs tasks 0 to count - 1, starting them in order, and returns when all have ended. */
void pool_run(Pool *pool, int count, PoolTask *task, void *context);
