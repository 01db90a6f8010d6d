/* The CPUs and caches that this process may use, after taskset, cpusets and cgroup quotas, and the
 * order in which workers take them. */
#ifndef HARNESS_PLATFORM_TOPOLOGY_H
#define HARNESS_PLATFORM_TOPOLOGY_H

#include <stdbool.h>
#include <stddef.h>

#include "support/error.h"

/* Every policy takes performance cores before efficiency cores. */
enum pin_policy {
    PIN_CORES,   /* a worker per core, neighbours first; SMT siblings once all cores are taken */
    PIN_COMPACT, /* a core's SMT siblings before the next core */
    PIN_SPREAD,  /* as far apart as can be: sockets, then NUMA nodes, caches and cores */
    PIN_NONE     /* left to the scheduler */
};

/* By enum pin_policy, ending in NULL. */
extern const char *const pin_policy_names[];

#define MAX_CACHE_LEVELS 5

struct topology {
    struct hwloc_topology *hwloc;
    size_t cpus; /* hardware threads */
    size_t cores;
    double cpu_quota; /* in CPUs; 0 for none */
    size_t cache_levels;
    bool virtual_machine;
};

/* Load it while no workers are running: a pinned caller would see one CPU. It survives fork. */
struct topology *topology_load(struct error *error);
void topology_free(struct topology *topology);

/* What `--threads max` means: every CPU, or every core under PIN_CORES, up to the quota. */
size_t topology_max_workers(const struct topology *topology, enum pin_policy policy);

/* Fills in the system's CPU number for each worker, or -1 under PIN_NONE. Fewer workers get a
 * prefix of the same list; more workers than CPUs start over. */
void topology_place(const struct topology *topology, enum pin_policy policy, size_t workers,
                    int *cpus);

/* Bytes of data cache at `level`, 1 to cache_levels, that so many workers have between them. */
size_t topology_cache_bytes(const struct topology *topology, enum pin_policy policy, size_t workers,
                            size_t level);

#endif
