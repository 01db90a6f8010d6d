/* The CPU's performance counters, in user mode, on each worker of a pool. */
#ifndef HARNESS_PLATFORM_COUNTERS_H
#define HARNESS_PLATFORM_COUNTERS_H

#include "support/pool.h"

enum {
    COUNTER_CYCLES,
    COUNTER_INSTRUCTIONS,
    COUNTER_CACHE_MISSES,
    COUNTER_BRANCH_MISSES,
    COUNTER_KINDS
};

/* As perf_event_open takes them. Tests put in software events, which virtual machines have too. */
extern struct counter_event {
    unsigned type, config;
} counter_events[COUNTER_KINDS];

struct counters;

/* NULL, with the reason, where the system has none: not a failure of the run. */
struct counters *counters_open(struct pool *pool, size_t workers, struct error *reason);

/* Running totals over the first `workers` workers, their spinning included; NaN for a counter that
 * this CPU lacks. Costs system calls: read before and after a timed loop, and subtract. */
void counters_read(const struct counters *counters, size_t workers, double totals[COUNTER_KINDS]);

/* Accepts NULL. */
void counters_close(struct counters *counters);

#endif
