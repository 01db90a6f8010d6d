#include "harness/plan/group.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "datasets/dataset.h"
#include "support/flag.h"
#include "support/guard.h"
#include "support/pool.h"

static const char *intern_taken(char *text)
{
    const char *interned = g_intern_string(text);
    g_free(text);
    return interned;
}

struct expansion {
    GPtrArray *groups;
    GHashTable *by_name; /* the groups */
    GHashTable *owners;  /* from a dataset's name to the clips and the real path that have it */
};

/* Two rigs with one base name stay apart, as does one rig under other clips: the second is
 * "NAME#2". */
static const char *name_source(struct expansion *expansion, const char *spec, char **clips)
{
    g_autofree char *path = dataset_path(spec), *raw = dataset_name(spec);
    g_autofree char *base = g_utf8_make_valid(raw, -1);
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    g_autofree char *files = clips ? g_strjoinv("\n", clips) : g_strdup("");
    const char *place = intern_taken(g_strjoin("\n", files, real, NULL));
    const char *name = g_intern_string(base), *owner;
    for (int n = 2; (owner = g_hash_table_lookup(expansion->owners, name)) && owner != place; n++)
        name = intern_taken(g_strdup_printf("%s#%d", base, n));
    g_hash_table_insert(expansion->owners, (void *)name, (void *)place);
    return name;
}

static GArray *sweep_sources(struct expansion *expansion, const struct selection *sweep,
                             struct error *error)
{
    g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(struct source));
    char **clips = sweep->values[SELECT_CLIPS];
    for (char **path = clips; path && *path; path++)
        if (!guard_input(*path, error))
            return NULL;
    for (char **typed = sweep->values[SELECT_DATASET]; *typed; typed++) {
        g_auto(GStrv) specs = dataset_expand(*typed, error);
        if (!specs)
            return NULL;
        for (char **spec = specs; *spec; spec++) {
            struct source source = {g_intern_string(*spec), name_source(expansion, *spec, clips),
                                    clips};
            g_array_append_val(sources, source);
        }
    }
    return g_steal_pointer(&sources);
}

void group_free(struct group *group)
{
    if (!group)
        return;
    g_clear_pointer(&group->cases, g_array_unref);
    g_array_unref(group->sources);
    g_ptr_array_unref(group->sweeps);
    g_free(group);
}

static void add_group(struct expansion *expansion, const struct selection *sweep,
                      const struct job *job, const struct source *sources, guint count)
{
    g_autoptr(GString) dataset = g_string_new(sweep->scene ? "scene:" : "");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(dataset, "%s%s", i ? "+" : "", sources[i].name);
    const char *name = intern_taken(g_strconcat(dataset->str, job_name(job), NULL));
    struct group *group = g_hash_table_lookup(expansion->by_name, name);
    if (!group) {
        group = g_new(struct group, 1);
        *group = (struct group){.name = name,
                                .dataset = g_intern_string(dataset->str),
                                .sources = g_array_new(FALSE, FALSE, sizeof *sources),
                                .job = *job,
                                .sweeps = g_ptr_array_new()};
        g_array_append_vals(group->sources, sources, count);
        g_ptr_array_add(expansion->groups, group);
        g_hash_table_insert(expansion->by_name, (void *)name, group);
    }
    g_ptr_array_add(group->sweeps, (void *)sweep);
}

static bool expand_sweep(struct expansion *expansion, const struct selection *sweep,
                         struct error *error)
{
    g_autoptr(GArray) jobs = selection_jobs(sweep, error);
    g_autoptr(GArray) sources = jobs ? sweep_sources(expansion, sweep, error) : NULL;
    if (!sources)
        return false;
    guint together = sweep->scene ? sources->len : 1;
    for (guint j = 0; j < jobs->len; j++) {
        for (guint s = 0; s < sources->len; s += together)
            add_group(expansion, sweep, &g_array_index(jobs, struct job, j),
                      &g_array_index(sources, struct source, s), together);
        if (expansion->groups->len > MOST_GROUPS)
            return FAIL(error, "the selection has over %d combinations: shorten a list",
                        MOST_GROUPS);
    }
    return true;
}

GPtrArray *plan_groups(const struct plan *plan, struct error *error)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    struct expansion expansion = {groups, by_name, owners};
    for (guint i = 0; i < plan->sweeps->len; i++)
        if (!expand_sweep(&expansion, plan->sweeps->pdata[i], error))
            return NULL;
    return g_steal_pointer(&groups);
}

/* NAME stands for every NAME@VARIANT. */
static bool matches(const char *pattern, const struct catalogue_entry *entry)
{
    return fnmatch(pattern, entry->name, 0) == 0 ||
           (entry->plugin && !entry->threaded && fnmatch(pattern, entry->own_name, 0) == 0);
}

static bool match_kernels(const struct catalogue *catalogue, const char *pattern,
                          GPtrArray *kernels, struct error *error)
{
    const struct catalogue_entry *exact = catalogue_find(catalogue, pattern);
    g_autoptr(GString) valid = g_string_new(NULL);
    bool matched = false;
    for (guint i = 0; i < catalogue->entries->len; i++) {
        struct catalogue_entry *entry = catalogue->entries->pdata[i];
        g_string_append_printf(valid, "%s%s", i ? ", " : "", entry->name);
        /* Any pattern may have meant a kernel of a plugin that did not load. */
        if (entry->broken || (exact ? entry == exact : matches(pattern, entry))) {
            g_ptr_array_add(kernels, entry);
            matched = true;
        }
    }
    return matched ||
           FAIL(error, "no kernel matches '%s'; the kernels are %s", pattern, valid->str);
}

/* Stand-ins for a thread count. */
enum { THREADS_DEFAULT = 0, THREADS_MAX = POOL_MAX_WORKERS + 1 };

static bool read_threads(const char *text, size_t *threads, struct error *error)
{
    *threads = THREADS_MAX;
    if (g_ascii_strcasecmp(text, "max") == 0 ||
        flag_count("threads", text, 1, POOL_MAX_WORKERS, threads, error))
        return true;
    g_strlcat(error->message, "; it also takes max", sizeof error->message);
    return false;
}

/* A range doubles, and includes both ends. */
static GArray *thread_counts(const struct selection *sweep, size_t most, struct error *error)
{
    g_autoptr(GArray) counts = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_auto(GStrv) values = selection_list(sweep, SELECT_THREADS);
    size_t count = THREADS_DEFAULT;
    if (!*values)
        g_array_append_val(counts, count);
    for (char **value = values; *value; value++) {
        char *dots = strstr(*value, "..");
        if (dots)
            *dots = '\0';
        size_t last;
        if (!read_threads(*value, &count, error) ||
            !read_threads(dots ? dots + 2 : *value, &last, error))
            return NULL;
        if (count > last) {
            error_set(error, "--threads takes a range that goes upwards, as 1..max");
            return NULL;
        }
        for (; count < (last == THREADS_MAX ? most : last); count *= 2)
            g_array_append_val(counts, count);
        g_array_append_val(counts, last);
    }
    return g_steal_pointer(&counts);
}

static void add_case(GArray *cases, const struct group *group, const struct catalogue_entry *kernel,
                     size_t threads, const struct topology *topology)
{
    bool all = threads == THREADS_MAX || (threads == THREADS_DEFAULT && kernel->threaded);
    size_t requested = all ? topology_max_workers(topology, group->job.pin) : MAX(threads, 1);
    for (guint i = 0; i < cases->len; i++) {
        const struct planned_case *known = &g_array_index(cases, struct planned_case, i);
        if (known->kernel == kernel && known->keys.threads_requested == requested)
            return;
    }

    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s/%s", kernel->name, group->name);
    if (all && requested > 1 && !kernel->threaded)
        g_string_append(name, "/threads:max");
    else if (!all && (requested > 1 || kernel->threaded))
        g_string_append_printf(name, "/threads:%zu", requested);
    struct planned_case planned = {.kernel = kernel};
    planned.keys = (struct case_keys){
        .name = intern_taken(g_string_free(name, FALSE)),
        .group = group->name,
        .kernel = kernel->name,
        .method = method_name(kernel->method),
        .dataset = group->dataset,
        .job = group->job,
        .threads_requested = requested,
        /* More workers than CPUs would measure the scheduler. */
        .workers = MIN(requested, topology_max_workers(topology, PIN_COMPACT)),
    };
    g_array_append_val(cases, planned);
}

static bool add_sweep_cases(GArray *cases, const struct group *group, const struct selection *sweep,
                            const struct catalogue *catalogue, const struct topology *topology,
                            struct error *error)
{
    g_auto(GStrv) patterns = selection_list(sweep, SELECT_KERNEL);
    g_autoptr(GArray) threads =
        thread_counts(sweep, topology_max_workers(topology, group->job.pin), error);
    if (!threads)
        return false;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    if (!*patterns)
        g_ptr_array_extend(kernels, catalogue->entries, NULL, NULL);
    for (char **pattern = patterns; *pattern; pattern++)
        if (!match_kernels(catalogue, *pattern, kernels, error))
            return false;
    const struct job *job = &group->job;
    bool fusable = job->bounds || (job->directions && job->outputs != SKINLAB_OUTPUTS_POSITIONS);
    for (guint k = 0; k < kernels->len; k++) {
        const struct catalogue_entry *kernel = kernels->pdata[k];
        /* With nothing to fuse it is `auto` again, so it runs only if it is named. */
        if (kernel->unfused && !fusable && !g_strv_contains((const char **)patterns, kernel->name))
            continue;
        for (guint t = 0; t < threads->len; t++)
            add_case(cases, group, kernel, g_array_index(threads, size_t, t), topology);
    }
    return true;
}

GArray *group_cases(const struct group *group, const struct catalogue *catalogue,
                    const struct topology *topology, struct error *error)
{
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(struct planned_case));
    for (guint i = 0; i < group->sweeps->len; i++)
        if (!add_sweep_cases(cases, group, group->sweeps->pdata[i], catalogue, topology, error))
            return NULL;
    return g_steal_pointer(&cases);
}
