#include <math.h>
#include <string.h>

#include "harness/results/fields.h"
#include "support/json_file.h"
#include "support/text.h"

static const struct field time_fields[] = {
    {"iterations", offsetof(struct repetition, iterations), FIELD_COUNT, true, NULL},
    {"real_time", offsetof(struct repetition, real_ns), FIELD_FIGURE, true, NULL},
    {"cpu_time", offsetof(struct repetition, cpu_ns), FIELD_FIGURE, true, NULL},
    {0},
};

static bool has_text(const cJSON *entry, const char *key, const char *text)
{
    return strcmp(member_text(entry, key), text) == 0;
}

/* Where a file names no group, every key but kernel and threads makes one. */
static void settle_group(struct case_keys *keys)
{
    if (!*keys->group)
        keys->group = phrase("%s%s", keys->dataset, job_name(&keys->job));
}

/* The case that an entry belongs to, which its first entry creates. */
static struct result_case *case_of(struct results *results, GHashTable *by_name, const cJSON *entry,
                                   struct error *error)
{
    const char *name = cJSON_GetStringValue(member_of(entry, "run_name"));
    if (!name)
        name = cJSON_GetStringValue(member_of(entry, "name"));
    struct result_case *result = name ? g_hash_table_lookup(by_name, name) : NULL;
    if (result)
        return result;
    struct case_keys keys = {0};
    if (!fields_read(key_fields, &keys, entry, error))
        return NULL;
    if (keys.vertices == 0) {
        error_set(error, "\"vertices\" must be 1 or more");
        return NULL;
    }
    keys.name = g_intern_string(name);
    settle_group(&keys);
    result = result_case_create(&keys);
    g_ptr_array_add(results->cases, result);
    g_hash_table_insert(by_name, (void *)keys.name, result);
    return fields_read(repetition_fields, result, entry, error) ? result : NULL;
}

static bool read_benchmark(struct results *results, GHashTable *by_name, const cJSON *entry,
                           struct error *error)
{
    bool aggregate = has_text(entry, "run_type", "aggregate");
    if (aggregate && !has_text(entry, "aggregate_name", "median"))
        return true;
    struct result_case *result = case_of(results, by_name, entry, error);
    struct repetition times;
    if (!result || !fields_read(time_fields, &times, entry, error))
        return false;
    if (times.real_ns == 0 || !has_text(entry, "time_unit", "ns"))
        return FAIL(error, "\"real_time\" must be above 0, and \"time_unit\" must be \"ns\"");

    /* A file that was filtered down to its medians has those as its only repetitions. */
    size_t count = result->repetition_count;
    if (!aggregate || count == 0) {
        if ((count & (count + 1)) == 0)
            result->repetitions = g_renew(struct repetition, result->repetitions, 2 * count + 1);
        result->repetitions[result->repetition_count++] = times;
    }
    if (!aggregate)
        return true;
    if (*member_text(entry, "group"))
        result->keys.group = member_text(entry, "group");
    if (!fields_read(median_fields, result, entry, error))
        return false;
    return result->drift > 0 || FAIL(error, "\"drift\" must be above 0");
}

static bool read_skipped(struct results *results, G_GNUC_UNUSED GHashTable *by_name,
                         const cJSON *entry, struct error *error)
{
    struct result_case *result = result_case_create(&(struct case_keys){0});
    g_ptr_array_add(results->skipped, result);
    if (!fields_read(key_fields, &result->keys, entry, error))
        return false;
    settle_group(&result->keys);
    return fields_read(skipped_fields, result, entry, error);
}

static bool read_entries(struct results *results, const cJSON *json, const char *key,
                         bool (*read)(struct results *, GHashTable *, const cJSON *,
                                      struct error *),
                         struct error *error)
{
    const cJSON *entries = member_of(json, key), *entry;
    if (entries && !cJSON_IsArray(entries))
        return FAIL(error, "\"%s\" must be an array", key);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    size_t index = 0;
    cJSON_ArrayForEach (entry, entries) {
        if (!read(results, by_name, entry, error))
            return error_prefix(error, "%s[%zu]", key, index);
        index++;
    }
    return true;
}

static bool read_document(struct results *results, const cJSON *json, struct error *error)
{
    cJSON_Delete(results->context);
    results->context = cJSON_Duplicate(member_of(json, "context"), true);
    double format = cJSON_GetNumberValue(results_info(results, "format"));
    if (isnan(format) || !member_of(json, "benchmarks"))
        return FAIL(error, "not a result file of `skinlab run`: it lacks context.skinlab.format "
                           "or benchmarks");
    if (format != RESULTS_FORMAT)
        return FAIL(error, "result format %g is not one that this skinlab reads (%d); upgrade it",
                    format, RESULTS_FORMAT);
    if (!read_entries(results, json, "benchmarks", read_benchmark, error) ||
        !read_entries(results, json, "skipped", read_skipped, error))
        return false;
    for (guint i = 0; i < results->cases->len; i++)
        result_case_summarise(results->cases->pdata[i]);
    return true;
}

struct results *results_from_json(const cJSON *json, struct error *error)
{
    g_autoptr(Results) results = results_create();
    return read_document(results, json, error) ? g_steal_pointer(&results) : NULL;
}

struct results *results_read(const char *path, struct error *error)
{
    g_autoptr(cJSON) json = json_read_file(path, error);
    if (!json)
        return NULL;
    struct results *results = results_from_json(json, error);
    if (!results)
        error_prefix(error, "%s", path);
    return results;
}
