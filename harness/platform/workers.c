#include "harness/platform/workers.h"

#include <errno.h>
#include <glib.h>
#include <hwloc.h>

struct pinning {
    const struct workers *workers;
    int *failures; /* an errno value per worker */
};

static hwloc_obj_t cpu_of(const struct workers *workers, size_t worker)
{
    return hwloc_get_pu_obj_by_os_index(workers->topology->hwloc, workers->cpus[worker]);
}

static void pin(void *context, size_t worker)
{
    struct pinning *pinning = context;
    if (hwloc_set_cpubind(pinning->workers->topology->hwloc,
                          cpu_of(pinning->workers, worker)->cpuset, HWLOC_CPUBIND_THREAD) != 0)
        pinning->failures[worker] = errno;
}

struct workers *workers_start(const struct topology *topology, enum pin_policy policy, size_t count,
                              struct error *error)
{
    struct workers *workers = g_new(struct workers, 1);
    *workers = (struct workers){NULL, count, g_new(int, count), topology, hwloc_bitmap_alloc()};
    hwloc_get_cpubind(topology->hwloc, workers->caller_affinity, HWLOC_CPUBIND_THREAD);
    topology_place(topology, policy, count, workers->cpus);
    g_autofree int *failures = g_new0(int, count);
    struct pool_options options = {
        .workers = count,
        /* A spinning worker would keep another from its CPU, or use up the quota. */
        .never_spin = count > topology_max_workers(topology, PIN_NONE),
        .pin = policy == PIN_NONE ? NULL : pin,
        .pin_context = &(struct pinning){workers, failures},
    };
    bool fine = (workers->pool = pool_create(&options, error));
    for (size_t i = 0; fine && i < count; i++)
        fine = !failures[i] || FAIL(error, "cannot pin a thread to CPU %d: %s; try --pin none",
                                    workers->cpus[i], g_strerror(failures[i]));
    if (!fine)
        workers_stop(workers);
    return fine ? workers : NULL;
}

void workers_stop(struct workers *workers)
{
    if (!workers)
        return;
    pool_free(workers->pool);
    hwloc_set_cpubind(workers->topology->hwloc, workers->caller_affinity, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(workers->caller_affinity);
    g_free(workers->cpus);
    g_free(workers);
}

void workers_place_memory(const struct workers *workers, size_t worker, const void *memory,
                          size_t bytes)
{
    hwloc_topology_t hwloc = workers->topology->hwloc;
    if (workers->cpus[worker] < 0 || hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE) < 2)
        return;
    /* Not strict, so a full node overflows to another. Where a container forbids the call, pages
     * stay where they were first touched, and machine_json warns of it. */
    hwloc_set_area_membind(hwloc, memory, bytes, cpu_of(workers, worker)->cpuset,
                           HWLOC_MEMBIND_BIND, HWLOC_MEMBIND_MIGRATE);
}
