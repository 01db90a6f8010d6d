/* A persistent thread pool for tasks of a few microseconds. The thread that creates it is worker 0,
 * and the only one that may use it. Workers spin for a moment after each task, and then sleep. */
#ifndef SUPPORT_POOL_H
#define SUPPORT_POOL_H

#include <stdbool.h>
#include <stddef.h>

#include "support/error.h"

#define POOL_MAX_WORKERS 4096

struct pool_options {
    size_t workers; /* 1 to POOL_MAX_WORKERS, the caller included */
    /* Sleep at once instead of spinning: for more workers than the CPUs or their quota allow. */
    bool never_spin;
    /* Called once on each worker's own thread, before pool_create returns. May be NULL. */
    void (*pin)(void *context, size_t worker);
    void *pin_context;
};

struct pool;

/* One worker's share of a task; `worker` runs from 0 to `workers` - 1. */
typedef void pool_task(void *context, size_t worker, size_t workers);

struct pool *pool_create(const struct pool_options *options, struct error *error);

/* Runs `task` on the first `workers` workers, and returns when all have finished. The others are
 * left alone. With one worker this is a plain call. */
void pool_run(struct pool *pool, size_t workers, pool_task *task, void *context);

/* The same, for a task that the caller can finish alone: a worker that has not started by then,
 * being asleep or off its CPU, is not waited for, and does not run it. */
void pool_offer(struct pool *pool, size_t workers, pool_task *task, void *context);

/* Accepts NULL. */
void pool_free(struct pool *pool);

#endif
