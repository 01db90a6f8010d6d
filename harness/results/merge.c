#include "harness/platform/noise.h"
#include "harness/results/results.h"

static bool is_unknown(const cJSON *item)
{
    return !item || g_strcmp0(cJSON_GetStringValue(item), "") == 0;
}

static bool check_same(const char *what, const cJSON *ours, const cJSON *theirs,
                       struct error *error)
{
    if (is_unknown(ours) || is_unknown(theirs) || cJSON_Compare(ours, theirs, true))
        return true;
    char *first = cJSON_PrintUnformatted(ours), *second = cJSON_PrintUnformatted(theirs);
    error_set(error, "%s differs: %s against %s", what, first, second);
    cJSON_free(first);
    cJSON_free(second);
    return false;
}

bool results_check_datasets(const struct results *results, const cJSON *datasets,
                            struct error *error)
{
    const cJSON *dataset;
    cJSON_ArrayForEach (dataset, datasets) {
        const char *name = cJSON_GetStringValue(member_of(dataset, "name"));
        if (!name)
            return FAIL(error, "an entry of context.skinlab.datasets has no name");
        g_autofree char *what = g_strdup_printf("the hash of dataset %s", name);
        const cJSON *known = results_dataset(results, name);
        if (!check_same(what, member_of(known, "hash"), member_of(dataset, "hash"), error) ||
            !check_same(what, member_of(known, "morph_hash"), member_of(dataset, "morph_hash"),
                        error))
            return false;
    }
    return true;
}

static bool check_paths(const char *const *paths, const struct results *first,
                        const struct results *second, struct error *error)
{
    for (; *paths; paths++)
        if (!check_same(*paths, results_info(first, *paths), results_info(second, *paths), error))
            return false;
    return true;
}

bool results_check_machine(const struct results *first, const struct results *second,
                           struct error *error)
{
    /* A hypervisor may give several generations of CPU one name, such as "AMD EPYC". */
    static const char *const machine[] = {"machine.cpu.model",     "machine.cpu.generation",
                                          "machine.cpu.features",  "machine.topology.cores",
                                          "machine.topology.cpus", NULL};
    return check_paths(machine, first, second, error);
}

static bool check_alike(const struct results *into, const struct results *from, struct error *error)
{
    static const char *const build[] = {"version", "commit", "compiler", "flags", NULL};
    return results_check_machine(into, from, error) && check_paths(build, into, from, error) &&
           results_check_datasets(into, results_info(from, "datasets"), error);
}

/* Whether two entries of a list in the context describe the same thing. */
static bool same_subject(const cJSON *a, const cJSON *b, const char *const *keys)
{
    if (!*keys)
        return cJSON_Compare(a, b, true);
    for (; *keys; keys++)
        if (!cJSON_Compare(member_of(a, *keys), member_of(b, *keys), true))
            return false;
    return true;
}

/* Of two entries on one subject ours stays, unless there is a rule that `replaces` it. */
static void unite(cJSON *ours, const cJSON *theirs, const char *const *keys,
                  bool (*replaces)(const cJSON *entry, const cJSON *known))
{
    if (!cJSON_IsArray(ours) || !cJSON_IsArray(theirs))
        return;
    for (const cJSON *entry = theirs->child; entry; entry = entry->next) {
        cJSON *known = ours->child;
        while (known && !same_subject(known, entry, keys))
            known = known->next;
        if (!known)
            cJSON_AddItemToArray(ours, cJSON_Duplicate(entry, true));
        else if (replaces && replaces(entry, known))
            cJSON_ReplaceItemViaPointer(ours, known, cJSON_Duplicate(entry, true));
    }
}

/* Limits are measured only down to the level that a run's cases reach. */
static bool reaches_as_far(const cJSON *limits, const cJSON *known)
{
    return cJSON_GetArraySize(member_of(limits, "bandwidth")) >=
           cJSON_GetArraySize(member_of(known, "bandwidth"));
}

/* Only a job with morphs loads the targets, and so knows their hash. */
static bool adds_morphs(const cJSON *dataset, const cJSON *known)
{
    return member_of(dataset, "morph_hash") && !member_of(known, "morph_hash");
}

static void adopt_missing(cJSON *ours, const cJSON *theirs)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, theirs) {
        if (!member_of(ours, item->string))
            cJSON_AddItemToObject(ours, item->string, cJSON_Duplicate(item, true));
    }
}

static void merge_context(struct results *into, const struct results *from)
{
    cJSON *ours = results_info(into, "");
    const cJSON *theirs = results_info(from, "");
    unite(member_of(ours, "datasets"), member_of(theirs, "datasets"),
          (const char *[]){"name", NULL}, adds_morphs);
    unite(member_of(ours, "placements"), member_of(theirs, "placements"), (const char *[]){NULL},
          NULL);
    unite(member_of(ours, "limits"), member_of(theirs, "limits"),
          (const char *[]){"workers", "pin", NULL}, reaches_as_far);
    if (member_of(theirs, "noise"))
        results_set_info(into, "noise",
                         noise_sum(member_of(ours, "noise"), member_of(theirs, "noise")));
    if (cJSON_IsTrue(member_of(theirs, "partial")))
        results_set_info(into, "partial", cJSON_CreateTrue());
    adopt_missing(ours, theirs);
    adopt_missing(into->context, from->context);
    cJSON_DeleteItemFromObjectCaseSensitive(ours, "shard");
}

static void note_names(GHashTable *names, const GPtrArray *cases)
{
    for (guint i = 0; i < cases->len; i++)
        g_hash_table_add(names, (void *)((const struct result_case *)cases->pdata[i])->keys.name);
}

static void move_cases(GPtrArray *into, GPtrArray *from, GHashTable *names)
{
    for (guint i = 0; i < from->len; i++) {
        const struct result_case *result = from->pdata[i];
        if (g_hash_table_add(names, (void *)result->keys.name))
            g_ptr_array_add(into, g_steal_pointer(&from->pdata[i]));
    }
}

bool results_merge(struct results *into, struct results *from, struct error *error)
{
    bool alike = check_alike(into, from, error);
    if (alike) {
        merge_context(into, from);
        g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
        note_names(names, into->cases);
        note_names(names, into->skipped);
        move_cases(into->cases, from->cases, names);
        move_cases(into->skipped, from->skipped, names);
    }
    results_free(from);
    return alike;
}
