#include "harness/platform/limits.h"

#include <glib.h>
#include <math.h>

#include "harness/platform/memory.h"
#include "support/text.h"

#define MAX_WIDTHS 4

/* Where Linux names no cache: a first level of this size, and all of them together. */
#define ASSUMED_FIRST_CACHE (32u << 10)
#define ASSUMED_ALL_CACHES (64u << 20)

/* The peaks of one set of workers. */
struct roof {
    size_t workers;
    enum pin_policy policy;
    double flops[MAX_WIDTHS]; /* per nanosecond, as peaks_loops numbers them */
    size_t level_count;
    struct level levels[MAX_CACHE_LEVELS + 1];
};

struct limits {
    const struct topology *topology;
    GPtrArray *roofs;
};

struct limits *limits_create(const struct topology *topology)
{
    struct limits *limits = g_new(struct limits, 1);
    *limits = (struct limits){topology, g_ptr_array_new_with_free_func(g_free)};
    return limits;
}

void limits_free(struct limits *limits)
{
    if (limits)
        g_ptr_array_unref(limits->roofs);
    g_free(limits);
}

/* A probe fits its level with room to spare, and overflows the faster ones. Their capacities add
 * up, since a victim cache holds no copy of what is above it. */
static void lay_out_levels(struct roof *roof, const struct topology *topology)
{
    double above = 0;
    for (size_t level = 1; level <= topology->cache_levels; level++) {
        double capacity =
            (double)topology_cache_bytes(topology, roof->policy, roof->workers, level);
        if (capacity == 0)
            continue;
        double probe = above > 0 ? fmin(4 * above, above + capacity / 2) : capacity / 2;
        roof->levels[roof->level_count++] = (struct level){level, capacity, above, probe, {0}};
        above += capacity;
    }
    if (above == 0) {
        double first = (double)roof->workers * ASSUMED_FIRST_CACHE;
        roof->levels[roof->level_count++] = (struct level){1, first, 0, first / 2, {0}};
        above = ASSUMED_ALL_CACHES;
    }
    double probe = fmax(fmin(12 * above, 1 << 30), 3 * above);
    probe = fmin(probe, (double)memory_available() / 2);
    roof->levels[roof->level_count++] = (struct level){0, 0, above, probe, {0}};
}

static struct roof *find_roof(struct limits *limits, const struct work *work)
{
    size_t workers = CLAMP(work->workers, 1, limits->topology->cpus);
    for (guint i = 0; i < limits->roofs->len; i++) {
        struct roof *roof = limits->roofs->pdata[i];
        if (roof->workers == workers && roof->policy == work->policy)
            return roof;
    }
    struct roof *roof = g_new(struct roof, 1);
    *roof = (struct roof){.workers = workers, .policy = work->policy};
    lay_out_levels(roof, limits->topology);
    g_ptr_array_add(limits->roofs, roof);
    return roof;
}

/* Measures what the work needs and the roof lacks or, with `again`, all that it needs. */
static bool measure(struct roof *roof, const struct topology *topology, const struct work *work,
                    bool again)
{
    size_t reached = 1;
    while (reached < roof->level_count && roofline_reaches(&roof->levels[reached], work))
        reached++;
    if (!again && roof->levels[reached - 1].bandwidth[0] > 0)
        return true;

    struct error error;
    struct workers *workers = workers_start(topology, roof->policy, roof->workers, &error);
    bool fine = workers;
    for (size_t i = 0; fine && peaks_loops(i); i++)
        roof->flops[i] = fmax(roof->flops[i], peaks_flops(workers, peaks_loops(i)));
    for (struct level *level = roof->levels; fine && level < roof->levels + reached; level++)
        if (again || level->bandwidth[0] == 0)
            fine = peaks_bandwidth(workers, (size_t)level->probe, level->bandwidth);
    workers_stop(workers);

    /* What a slower level delivers has passed through, or by, every faster one. */
    for (size_t i = roof->level_count - 1; fine && i > 0; i--)
        for (size_t mix = 0; mix < MIXES; mix++)
            roof->levels[i - 1].bandwidth[mix] =
                fmax(roof->levels[i - 1].bandwidth[mix], roof->levels[i].bandwidth[mix]);
    return fine;
}

double limits_least_ns(struct limits *limits, const struct work *work)
{
    struct roof *roof = find_roof(limits, work);
    if (!measure(roof, limits->topology, work, false))
        return NAN;
    double flops = 0;
    for (size_t i = 0; peaks_loops(i); i++)
        if (work->isa == SKINLAB_ISA_NATIVE || peaks_loops(i)->isa <= work->isa)
            flops = fmax(flops, roof->flops[i]);
    double least = work->flops / flops;
    for (size_t i = 0; i < roof->level_count && roofline_reaches(&roof->levels[i], work); i++)
        least = fmax(least, roofline_level_ns(&roof->levels[i], work));
    return least;
}

void limits_refine(struct limits *limits, const struct work *work)
{
    measure(find_roof(limits, work), limits->topology, work, true);
}

static void add_rate(cJSON *json, const char *name, double rate)
{
    cJSON_AddNumberToObject(json, name, round(rate * 100) / 100);
}

static cJSON *level_json(const struct level *level)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "level",
                            level->cache_level ? phrase("L%zu", level->cache_level) : "memory");
    if (level->cache_level)
        cJSON_AddNumberToObject(json, "bytes", level->capacity);
    add_rate(json, "read", level->bandwidth[MIX_READ]);
    add_rate(json, "write", level->bandwidth[MIX_WRITE]);
    add_rate(json, "copy", level->bandwidth[MIX_COPY]);
    double best = 0;
    for (size_t mix = 0; mix < MIXES; mix++)
        best = fmax(best, level->bandwidth[mix]);
    add_rate(json, "best", best);
    return json;
}

cJSON *limits_json(const struct limits *limits)
{
    cJSON *list = cJSON_CreateArray();
    for (guint r = 0; r < limits->roofs->len; r++) {
        const struct roof *roof = limits->roofs->pdata[r];
        cJSON *json = cJSON_CreateObject();
        cJSON_AddNumberToObject(json, "workers", (double)roof->workers);
        cJSON_AddStringToObject(json, "pin", pin_policy_names[roof->policy]);
        cJSON *gflops = cJSON_AddObjectToObject(json, "gflops");
        for (size_t i = 0; peaks_loops(i); i++)
            add_rate(gflops, peaks_loops(i)->name, roof->flops[i]);
        cJSON *bandwidth = cJSON_AddArrayToObject(json, "bandwidth");
        for (size_t i = 0; i < roof->level_count && roof->levels[i].bandwidth[0] > 0; i++)
            cJSON_AddItemToArray(bandwidth, level_json(&roof->levels[i]));
        cJSON_AddItemToArray(list, json);
    }
    return list;
}
