#include "support/schedule.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* How far a stretch's end moves, after a run, towards where the work really divided. */
#define ADAPTATION 0.25

struct stretch {
    /* Two cache lines each, because CPUs prefetch lines in pairs. */
    _Alignas(128) atomic_uint_least64_t left; /* both ends in one word: begin << 32 | end */
    size_t done;                              /* by this worker, anywhere, in this run */
    double end;
};

struct schedule {
    struct pool *pool;
    size_t workers;
    bool fixed;
    struct stretch *stretches;
    char storage[]; /* aligned by hand: Windows has no aligned_alloc */
};

struct schedule *schedule_create(struct pool *pool, size_t workers, size_t units,
                                 struct error *error)
{
    struct schedule *schedule =
        calloc(1, sizeof *schedule + (workers + 1) * sizeof(struct stretch));
    if (!schedule) {
        error_set(error, "out of memory for %zu threads", workers);
        return NULL;
    }
    schedule->pool = pool;
    schedule->workers = workers;
    schedule->stretches =
        (void *)(schedule->storage + -(uintptr_t)schedule->storage % _Alignof(struct stretch));
    for (size_t worker = 0; worker < workers; worker++)
        schedule->stretches[worker].end = (double)(units * (worker + 1)) / (double)workers;
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    free(schedule);
}

struct span schedule_stretch(const struct schedule *schedule, size_t worker)
{
    const struct stretch *own = &schedule->stretches[worker];
    return (struct span){worker ? (size_t)(own[-1].end + 0.5) : 0, (size_t)(own->end + 0.5)};
}

static uint64_t as_word(struct span span)
{
    return (uint64_t)span.begin << 32 | span.end;
}

static void refill(struct schedule *schedule, bool fixed)
{
    if (schedule->fixed != fixed) /* the workers read this line, so leave it in their caches */
        schedule->fixed = fixed;
    for (size_t worker = 0; worker < schedule->workers; worker++) {
        struct stretch *stretch = &schedule->stretches[worker];
        stretch->done = 0;
        atomic_store_explicit(&stretch->left, as_word(schedule_stretch(schedule, worker)),
                              memory_order_relaxed);
    }
}

void schedule_run(struct schedule *schedule, pool_task *task, void *context)
{
    refill(schedule, false);
    pool_offer(schedule->pool, schedule->workers, task, context);
    double done = 0;
    for (size_t worker = 0; worker + 1 < schedule->workers; worker++) {
        struct stretch *stretch = &schedule->stretches[worker];
        done += (double)stretch->done;
        stretch->end += ADAPTATION * (done - stretch->end);
    }
}

void schedule_run_fixed(struct schedule *schedule, pool_task *task, void *context)
{
    refill(schedule, true);
    pool_run(schedule->pool, schedule->workers, task, context);
}

static bool take_half(struct stretch *stretch, bool from_front, struct span *units)
{
    uint_least64_t word = atomic_load_explicit(&stretch->left, memory_order_relaxed);
    struct span left;
    do {
        left = *units = (struct span){(size_t)(word >> 32), (size_t)(word & UINT32_MAX)};
        size_t half = (left.end - left.begin + 1) / 2;
        if (half == 0)
            return false;
        if (from_front)
            left.begin = units->end = left.begin + half;
        else
            left.end = units->begin = left.end - half;
    } while (!atomic_compare_exchange_weak(&stretch->left, &word, as_word(left)));
    return true;
}

bool schedule_take(struct schedule *schedule, size_t worker, struct span *units)
{
    size_t reach = schedule->fixed ? 1 : schedule->workers;
    for (size_t i = 0; i < reach; i++) {
        if (take_half(&schedule->stretches[(worker + i) % schedule->workers], i == 0, units)) {
            schedule->stretches[worker].done += units->end - units->begin;
            return true;
        }
    }
    return false;
}
