/* A pool whose workers are pinned by a policy. Threads do not survive fork: start it afterwards. */
#ifndef HARNESS_PLATFORM_WORKERS_H
#define HARNESS_PLATFORM_WORKERS_H

#include "harness/platform/topology.h"
#include "support/pool.h"

struct workers {
    struct pool *pool; /* a job on its first n workers is placed as n workers would be */
    size_t count;
    int *cpus; /* the CPU that each is bound to, or -1 */
    const struct topology *topology;
    struct hwloc_bitmap_s *caller_affinity; /* to restore */
};

/* Pins the caller too, as worker 0, until workers_stop. Fails if a worker cannot be pinned. */
struct workers *workers_start(const struct topology *topology, enum pin_policy policy, size_t count,
                              struct error *error);
void workers_stop(struct workers *workers);

/* Puts the pages of this range, touched yet or not, on the worker's NUMA node. Does nothing with
 * one node, or for a worker that is not pinned. */
void workers_place_memory(const struct workers *workers, size_t worker, const void *memory,
                          size_t bytes);

#endif
