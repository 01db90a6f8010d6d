#include "harness/report/machines.h"

#include <string.h>

#include "harness/report/slices.h"
#include "support/text.h"

const char *info_text(const struct results *results, const char *path)
{
    const char *text = cJSON_GetStringValue(results_info(results, path));
    return g_intern_string(text ? text : "");
}

double info_number(const struct results *results, const char *path)
{
    return cJSON_GetNumberValue(results_info(results, path));
}

const char *dataset_hash(const struct results *results, const struct result_case *result)
{
    const cJSON *dataset = results_dataset(results, result->keys.dataset);
    const char *morphs = result->keys.job.morphs ? "morph_hash" : "hash";
    if (dataset)
        return phrase("%s%s", member_text(dataset, "hash"), member_text(dataset, morphs));
    const char *hashes = phrase("%s", "");
    cJSON_ArrayForEach (dataset, results_info(results, "datasets")) {
        if (strstr(result->keys.dataset, member_text(dataset, "name")))
            hashes = phrase("%s%s%s", hashes, member_text(dataset, "hash"),
                            member_text(dataset, morphs));
    }
    return hashes;
}

static const char *label_of(const struct results *results)
{
    const char *label = info_text(results, "label"), *cpu = info_text(results, "machine.cpu.model");
    return *label ? label : *cpu ? cpu : g_intern_static_string("unnamed machine");
}

/* A survey names each file after its host. Hosts that split one sweep stand for one machine. */
static const char *identity_of(const struct results *results, const char *file)
{
    bool host =
        results_info(results, "survey") && !cJSON_IsTrue(results_info(results, "survey.split"));
    return phrase("%s\n%s\n%s\n%s\n%g", label_of(results), host ? file : "",
                  info_text(results, "machine.cpu.model"),
                  info_text(results, "machine.cpu.generation"),
                  info_number(results, "machine.topology.cpus"));
}

static bool same_info(const struct results *a, const struct results *b, const char *const *paths)
{
    for (; *paths; paths++) {
        const cJSON *ours = results_info(a, *paths), *theirs = results_info(b, *paths);
        if (ours != theirs && !cJSON_Compare(ours, theirs, true))
            return false;
    }
    return true;
}

/* A source's own hash takes in its headers, compiler and flags. */
static const char *plugin_hash(const cJSON *plugin)
{
    return member_text(plugin, member_of(plugin, "build_hash") ? "build_hash" : "hash");
}

static bool share_a_kernel(const cJSON *a, const cJSON *b)
{
    const cJSON *ours, *theirs;
    cJSON_ArrayForEach (ours, member_of(a, "kernels")) {
        cJSON_ArrayForEach (theirs, member_of(b, "kernels")) {
            if (cJSON_Compare(ours, theirs, true))
                return true;
        }
    }
    return false;
}

bool same_plugins(const struct results *a, const struct results *b)
{
    const cJSON *our_plugins = results_info(a, "plugins"),
                *their_plugins = results_info(b, "plugins");
    const cJSON *ours, *theirs;
    cJSON_ArrayForEach (ours, our_plugins) {
        cJSON_ArrayForEach (theirs, their_plugins) {
            if (plugin_hash(ours) != plugin_hash(theirs) && share_a_kernel(ours, theirs))
                return false;
        }
    }
    return true;
}

static bool same_build(const struct results *a, const struct results *b)
{
    return same_info(a, b, (const char *[]){"version", "commit", "compiler", "flags", NULL}) &&
           same_plugins(a, b);
}

/* Ratios within a group are trusted because it was interleaved, so none may span two files. */
static bool can_merge(const struct results *a, const struct results *b)
{
    struct error ignored;
    if (!same_build(a, b) ||
        !same_info(a, b,
                   (const char *[]){"machine.cpu.features", "machine.topology.cores", NULL}) ||
        !results_check_datasets(a, results_info(b, "datasets"), &ignored))
        return false;
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < a->cases->len; i++)
        g_hash_table_add(groups, (void *)case_at(a->cases, i)->keys.group);
    for (guint i = 0; i < b->cases->len; i++)
        if (g_hash_table_contains(groups, case_at(b->cases, i)->keys.group))
            return false;
    return true;
}

static void run_free(struct run *run)
{
    if (!run)
        return;
    results_free(run->results);
    g_ptr_array_unref(run->files);
    g_free(run);
}

static void machine_free(struct machine *machine)
{
    g_ptr_array_unref(machine->runs);
    g_clear_pointer(&machine->contests, g_ptr_array_unref);
    g_free(machine);
}

static struct machine *add_machine(GPtrArray *machines, const struct results *results)
{
    struct machine *machine = g_new0(struct machine, 1);
    machine->label = label_of(results);
    machine->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_ptr_array_add(machines, machine);
    return machine;
}

/* Takes the results. */
static bool add_file(struct machine *machine, struct results *results, const char *name,
                     struct error *error)
{
    struct run *run = NULL;
    for (guint i = 0; !run && i < machine->runs->len; i++)
        if (can_merge(((struct run *)machine->runs->pdata[i])->results, results))
            run = machine->runs->pdata[i];
    bool merge = run;
    if (!merge) {
        run = g_new(struct run, 1);
        *run = (struct run){results, g_ptr_array_new()};
        g_ptr_array_add(machine->runs, run);
    }
    g_ptr_array_add(run->files, (void *)g_intern_string(name));
    return !merge || results_merge(run->results, results, error) || error_prefix(error, "%s", name);
}

static double time_of(const struct run *run)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date =
        g_date_time_new_from_iso8601(member_text(run->results->context, "date"), utc);
    return date ? (double)g_date_time_to_unix(date) : 0;
}

static int by_date(const void *a, const void *b)
{
    return compare_numbers(time_of(*(void *const *)a), time_of(*(void *const *)b));
}

/* A file names no host. So repeats of one build may come from several, and are kept apart. */
static void part_repeats(GPtrArray *machines, struct machine *machine)
{
    struct run **runs = (struct run **)machine->runs->pdata;
    for (guint i = 1; i < machine->runs->len; i++)
        for (guint earlier = 0; earlier < i; earlier++)
            if (!same_build(runs[earlier]->results, runs[i]->results))
                return;
    for (guint i = 1; i < machine->runs->len; i++) {
        struct machine *repeat = add_machine(machines, runs[i]->results);
        g_ptr_array_add(repeat->runs, g_steal_pointer(&runs[i]));
    }
    g_ptr_array_set_size(machine->runs, 1);
}

static void settle(struct machine *machine, GHashTable *label_uses, GHashTable *names)
{
    g_ptr_array_sort(machine->runs, by_date);
    const struct run *latest = machine->runs->pdata[machine->runs->len - 1];
    machine->results = latest->results;
    machine->contests = cases_contests(latest->results->cases);

    const char *name = machine->label, *file = latest->files->pdata[0];
    int stem = (int)(strlen(file) - (g_str_has_suffix(file, ".json") ? strlen(".json") : 0));
    if (GPOINTER_TO_UINT(g_hash_table_lookup(label_uses, name)) > 1)
        name = phrase("%s (%.*s)", name, stem, file);
    machine->name = name;
    for (unsigned n = 2; !g_hash_table_add(names, (void *)machine->name); n++)
        machine->name = phrase("%s #%u", name, n);
}

GPtrArray *machines_read(char *const *paths, const cJSON *first, struct error *error)
{
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free);
    g_autoptr(GHashTable) by_identity = g_hash_table_new(NULL, NULL);
    for (; *paths; paths++, first = NULL) {
        struct results *results =
            first ? results_from_json(first, error) : results_read(*paths, error);
        if (!results && first)
            error_prefix(error, "%s", *paths);
        if (!results)
            return NULL;
        g_autofree char *file = g_path_get_basename(*paths);
        const char *identity = identity_of(results, file);
        struct machine *machine = g_hash_table_lookup(by_identity, identity);
        if (!machine) {
            machine = add_machine(machines, results);
            g_hash_table_insert(by_identity, (void *)identity, machine);
        }
        if (!add_file(machine, results, file, error))
            return NULL;
    }

    g_autoptr(GHashTable) label_uses = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < machines->len; i++) {
        struct machine *machine = machines->pdata[i];
        part_repeats(machines, machine);
        guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(label_uses, machine->label));
        g_hash_table_insert(label_uses, (void *)machine->label, GUINT_TO_POINTER(uses + 1));
    }
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < machines->len; i++)
        settle(machines->pdata[i], label_uses, names);
    return g_steal_pointer(&machines);
}
