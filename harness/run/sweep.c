#include "harness/run/sweep.h"

#include "datasets/dataset.h"
#include "harness/measure/job_data.h"
#include "harness/platform/memory.h"
#include "rigging/check/check.h"
#include "support/text.h"
#include "support/watchdog.h"

#define GIB 0x1p30

/* Checking a rig means reading it once more, with its triangles. */
#define MOST_CHECKED_VERTICES 200000

void sweep_warn(const struct sweep *sweep, const char *text)
{
    if (g_hash_table_add(sweep->warned, (void *)g_intern_string(text)))
        sweep->warn("%s", text);
}

static void check_threads(const struct sweep *sweep, const GArray *cases)
{
    for (guint i = 0; i < cases->len; i++) {
        const struct case_keys *keys = &g_array_index(cases, struct planned_case, i).keys;
        if (keys->workers == keys->threads_requested)
            continue;
        g_autofree char *text =
            g_strdup_printf("--threads %zu runs on %zu: this process may use no more CPUs",
                            keys->threads_requested, keys->workers);
        sweep_warn(sweep, text);
    }
}

static bool prepare_group(struct sweep *sweep, struct group *group, GHashTable *datasets,
                          struct error *error)
{
    struct estimate estimate;
    group->cases = group_cases(group, sweep->catalogue, sweep->topology, error);
    if (!group->cases || !estimate_group(group, sweep->plan, group->cases->len, sweep->verify_only,
                                         datasets, &estimate, error))
        return false;
    group->vertices = estimate.vertices;
    group->seconds = estimate.seconds;
    check_threads(sweep, group->cases);
    if (estimate.bytes > (double)sweep->memory_limit)
        return FAIL(error,
                    "%s needs about %.2f GiB of memory, and %.2f GiB is %s: choose fewer "
                    "vertices, instances or outputs",
                    group->name, estimate.bytes / GIB, (double)sweep->memory_limit / GIB,
                    sweep->memory == sweep->memory_limit ? "allowed by --memory" : "available");
    return true;
}

bool sweep_open(struct sweep *sweep, struct error *error)
{
    const struct plan *plan = sweep->plan;
    sweep->hangs = g_hash_table_new(NULL, NULL);
    sweep->warned = g_hash_table_new(NULL, NULL);
    sweep->memory_limit = memory_available();
    if (sweep->memory)
        sweep->memory_limit = MIN(sweep->memory_limit, sweep->memory);
    sweep->groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    g_autoptr(GPtrArray) groups = plan_groups(plan, error);
    sweep->topology = groups ? topology_load(error) : NULL;
    if (!sweep->topology)
        return false;
    sweep->catalogue = catalogue_create(plan, sweep->warn, error);
    if (!sweep->catalogue)
        return false;
    g_autoptr(GHashTable) datasets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = sweep->shard; i < groups->len; i += MAX(sweep->shards, 1)) {
        struct group *group = g_steal_pointer(&groups->pdata[i]);
        g_ptr_array_add(sweep->groups, group);
        if (!prepare_group(sweep, group, datasets, error))
            return false;
    }
    return true;
}

void sweep_close(struct sweep *sweep)
{
    g_clear_pointer(&sweep->hangs, g_hash_table_unref);
    g_clear_pointer(&sweep->warned, g_hash_table_unref);
    g_clear_pointer(&sweep->groups, g_ptr_array_unref);
    g_clear_pointer(&sweep->topology, topology_free);
    catalogue_free(sweep->catalogue);
}

void sweep_check_rigs(const struct sweep *sweep)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < sweep->groups->len; i++) {
        const struct group *group = sweep->groups->pdata[i];
        for (guint s = 0; s < group->sources->len; s++) {
            const struct source *source = &g_array_index(group->sources, struct source, s);
            struct rig rig = {0};
            struct error found_again_on_loading;
            if (group->vertices <= MOST_CHECKED_VERTICES &&
                g_hash_table_add(seen, (void *)source->name) &&
                rig_read(source->spec, 0, &rig, ignore_warning, &found_again_on_loading))
                rig_mention_faults(&rig, source->name, sweep->warn);
            rig_free(&rig);
        }
    }
}

struct hash_check {
    const struct sweep *sweep;
    const struct results *earlier;
};

static bool check_hashes(void *context, struct error *error)
{
    const struct hash_check *check = context;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < check->sweep->groups->len; i++) {
        const struct group *group = check->sweep->groups->pdata[i];
        /* Only a job with morphs loads the targets, and so knows their hash. */
        if (!g_hash_table_add(seen, (void *)phrase("%u %s", group->job.morphs, group->dataset)))
            continue;
        struct group plainest = {.sources = group->sources,
                                 .job = {.instances = 1, .morphs = group->job.morphs}};
        struct job_data *data = job_data_load(&plainest, check->sweep->plan, error);
        bool same = data && results_check_datasets(check->earlier, data->datasets, error);
        job_data_free(data);
        if (!same)
            return false;
    }
    return true;
}

bool sweep_check_datasets(const struct sweep *sweep, const struct results *earlier,
                          struct error *error)
{
    struct hash_check check = {sweep, earlier};
    int suspect;
    return watchdog_run(&(struct child_task){.run = check_hashes, .context = &check}, &suspect,
                        error) == CHILD_FINISHED;
}
