/* Shares units of work among a pool's workers, so that the slowest core does not set the pace.
 *
 * Each worker starts on a stretch of its own, and takes half of what is left of it at a time. Once
 * that is done it takes from the far end of the others'. Between runs the stretches move towards
 * what each worker really did, so that units stay with the caches that hold their data. */
#ifndef SUPPORT_SCHEDULE_H
#define SUPPORT_SCHEDULE_H

#include "support/pool.h"

/* Enough for workers to finish within a few percent of each other. */
#define SCHEDULE_UNITS_PER_WORKER 32

struct span {
    size_t begin, end;
};

struct schedule;

/* Of 1 to 2^32 - 1 units, on the pool's first `workers` workers. */
struct schedule *schedule_create(struct pool *pool, size_t workers, size_t units,
                                 struct error *error);
/* Accepts NULL. */
void schedule_free(struct schedule *schedule);

/* `task` calls schedule_take until that fails. A worker that wakes too late to help is left out. */
void schedule_run(struct schedule *schedule, pool_task *task, void *context);

/* The same, but every worker does its own stretch and no more: slower, and sure to use them all. */
void schedule_run_fixed(struct schedule *schedule, pool_task *task, void *context);

/* The next units for that worker to do. */
bool schedule_take(struct schedule *schedule, size_t worker, struct span *units);

/* Where that worker starts in the next run. */
struct span schedule_stretch(const struct schedule *schedule, size_t worker);

#endif
