#include "harness/platform/topology.h"

#include <errno.h>
#include <hwloc.h>
#include <math.h>

#include "harness/platform/system.h"
#include "support/text.h"

const char *const pin_policy_names[] = {"cores", "compact", "spread", "none", NULL};

/* hwloc knows nothing of quotas. */
static double read_cpu_quota(void)
{
    double least = INFINITY;
    g_auto(GStrv) cgroups = system_cgroups("cpu");
    for (char **folder = cgroups; *folder; folder++) {
        g_autofree char *text = system_text(phrase("%s/cpu.max", *folder));
        char *period;
        double quota = g_ascii_strtod(text, &period);
        if (quota > 0)
            quota /= g_ascii_strtod(period, NULL);
        else
            quota = system_number("", phrase("%s/cpu.cfs_quota_us", *folder)) /
                    system_number("", phrase("%s/cpu.cfs_period_us", *folder));
        if (quota > 0)
            least = fmin(least, quota);
    }
    return isinf(least) ? 0 : least;
}

/* hwloc's own flag for this would also declare a synthetic topology to be the real one. */
static bool restrict_to_affinity(hwloc_topology_t hwloc)
{
    if (!hwloc_topology_is_thissystem(hwloc))
        return true;
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    bool fine = hwloc_get_cpubind(hwloc, allowed, HWLOC_CPUBIND_THREAD) == 0 &&
                hwloc_topology_restrict(hwloc, allowed, HWLOC_RESTRICT_FLAG_REMOVE_CPULESS) == 0;
    hwloc_bitmap_free(allowed);
    return fine;
}

static bool load_hwloc(hwloc_topology_t *hwloc, struct error *error)
{
    if (hwloc_topology_init(hwloc) != 0 || hwloc_topology_load(*hwloc) != 0 ||
        !restrict_to_affinity(*hwloc))
        return FAIL(error, "hwloc cannot read the CPU topology: %s", g_strerror(errno));
    /* Given a description that it cannot parse, hwloc silently loads the real machine. */
    const char *variables[] = {"HWLOC_SYNTHETIC", "HWLOC_XMLFILE"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *value = g_getenv(variables[i]);
        if (value && *value && hwloc_topology_is_thissystem(*hwloc) &&
            !g_getenv("HWLOC_THISSYSTEM"))
            return FAIL(error, "hwloc cannot load %s='%s'; correct it or unset it", variables[i],
                        value);
    }
    return true;
}

/* Only x86 has a CPU flag for it; elsewhere the firmware's names give it away. */
static bool is_virtual_machine(void)
{
    g_autofree char *cpus = system_text("/proc/cpuinfo");
    g_autofree char *vendor = system_text("/sys/class/dmi/id/sys_vendor");
    g_autofree char *product = system_text("/sys/class/dmi/id/product_name");
    return strstr(cpus, " hypervisor") ||
           g_regex_match_simple("QEMU|KVM|VMware|Xen|Virtual|Compute Engine|EC2 (?!.*metal)",
                                phrase("%s %s", vendor, product), 0, 0);
}

static hwloc_obj_type_t cache_type(size_t level)
{
    return (hwloc_obj_type_t)(HWLOC_OBJ_L1CACHE + level - 1);
}

struct topology *topology_load(struct error *error)
{
    struct topology *topology = g_new0(struct topology, 1);
    if (!load_hwloc(&topology->hwloc, error)) {
        topology_free(topology);
        return NULL;
    }
    hwloc_topology_t hwloc = topology->hwloc;
    topology->cpus = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);
    topology->cores =
        hwloc_get_nbobjs_by_depth(hwloc, hwloc_get_type_or_below_depth(hwloc, HWLOC_OBJ_CORE));
    topology->cpu_quota = read_cpu_quota();
    topology->virtual_machine = is_virtual_machine();
    for (size_t level = 1; level <= MAX_CACHE_LEVELS; level++)
        if (hwloc_get_obj_by_type(hwloc, cache_type(level), 0))
            topology->cache_levels = level;
    return topology;
}

void topology_free(struct topology *topology)
{
    if (topology && topology->hwloc)
        hwloc_topology_destroy(topology->hwloc);
    g_free(topology);
}

size_t topology_max_workers(const struct topology *topology, enum pin_policy policy)
{
    size_t most = policy == PIN_CORES ? topology->cores : topology->cpus;
    return topology->cpu_quota > 0 ? CLAMP((size_t)topology->cpu_quota, 1, most) : most;
}

/* CPUs are taken in the order of their keys. */
struct seat {
    long keys[3];
    hwloc_obj_t cpu;
};

static int compare_seats(const void *left, const void *right)
{
    const struct seat *a = left, *b = right;
    for (size_t i = 0; i < G_N_ELEMENTS(a->keys); i++)
        if (a->keys[i] != b->keys[i])
            return a->keys[i] < b->keys[i] ? -1 : 1;
    return (int)a->cpu->logical_index - (int)b->cpu->logical_index;
}

/* The path from the root read backwards as a number, so that counting up changes socket first. */
static long spread_rank(hwloc_obj_t object)
{
    long rank = 0;
    for (; object->parent; object = object->parent)
        rank = rank * object->parent->arity + object->sibling_rank;
    return rank;
}

static struct seat *seats_in_order(const struct topology *topology, enum pin_policy policy)
{
    struct seat *seats = g_new(struct seat, topology->cpus);
    for (unsigned i = 0; i < topology->cpus; i++) {
        hwloc_obj_t cpu = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, i);
        long sibling = cpu->parent->type == HWLOC_OBJ_CORE ? cpu->sibling_rank : 0;
        /* Kinds are numbered from the slowest. */
        long kind = hwloc_cpukinds_get_by_cpuset(topology->hwloc, cpu->cpuset, 0);
        long place = policy == PIN_SPREAD || policy == PIN_NONE ? spread_rank(cpu) : i;
        seats[i] = (struct seat){{policy == PIN_COMPACT ? 0 : sibling, -kind, place}, cpu};
    }
    qsort(seats, topology->cpus, sizeof *seats, compare_seats);
    return seats;
}

void topology_place(const struct topology *topology, enum pin_policy policy, size_t workers,
                    int *cpus)
{
    g_autofree struct seat *seats = seats_in_order(topology, policy);
    for (size_t i = 0; i < workers; i++)
        cpus[i] = policy == PIN_NONE ? -1 : (int)seats[i % topology->cpus].cpu->os_index;
}

/* Workers that are not pinned count as spread: the most cache that they could have. */
size_t topology_cache_bytes(const struct topology *topology, enum pin_policy policy, size_t workers,
                            size_t level)
{
    g_autofree struct seat *seats = seats_in_order(topology, policy);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t bytes = 0;
    for (size_t i = 0; i < MIN(workers, topology->cpus); i++) {
        hwloc_obj_t cache =
            hwloc_get_ancestor_obj_by_type(topology->hwloc, cache_type(level), seats[i].cpu);
        if (cache && g_hash_table_add(seen, cache))
            bytes += cache->attr->cache.size;
    }
    return bytes;
}
