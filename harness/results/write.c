#include "harness/results/fields.h"
#include "support/output_file.h"
#include "support/quantile.h"

/* The keys that Google Benchmark's own entries have, and ours that every entry has. */
static cJSON *add_entry(cJSON *benchmarks, const struct result_case *result, const char *run_type,
                        const struct repetition *times)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(benchmarks, entry);
    case_keys_to_json(&result->keys, entry);
    cJSON_AddStringToObject(entry, "run_name", result->keys.name);
    cJSON_AddStringToObject(entry, "run_type", run_type);
    cJSON_AddNumberToObject(entry, "repetitions", (double)result->repetition_count);
    cJSON_AddNumberToObject(entry, "iterations", (double)times->iterations);
    figure_write(entry, "real_time", times->real_ns);
    figure_write(entry, "cpu_time", times->cpu_ns);
    cJSON_AddStringToObject(entry, "time_unit", "ns");
    double vertices = case_vertices(&result->keys);
    figure_write(entry, "ns_per_vertex", times->real_ns / vertices);
    fields_write(repetition_fields, result, entry);
    return entry;
}

static void add_case(cJSON *benchmarks, const struct result_case *result)
{
    size_t count = result->repetition_count;
    g_autofree double *cpu_times = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const struct repetition *repetition = &result->repetitions[i];
        cJSON *entry = add_entry(benchmarks, result, "iteration", repetition);
        cJSON_DeleteItemFromObjectCaseSensitive(entry, "group");
        cJSON_AddNumberToObject(entry, "repetition_index", (double)i);
        figure_write(entry, "limit_fraction",
                     result->limit_fraction * result->real_ns / repetition->real_ns);
        cpu_times[i] = repetition->cpu_ns;
    }

    struct repetition median = {count, result->real_ns, quantile(cpu_times, count, 0.5)};
    cJSON *entry = add_entry(benchmarks, result, "aggregate", &median);
    g_autofree char *name = g_strconcat(result->keys.name, "_median", NULL);
    cJSON_SetValuestring(member_of(entry, "name"), name);
    cJSON_AddStringToObject(entry, "aggregate_name", "median");
    cJSON_AddStringToObject(entry, "aggregate_unit", "time");
    fields_write(median_fields, result, entry);
}

cJSON *results_to_json(const struct results *results)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "context", cJSON_Duplicate(results->context, true));
    cJSON *benchmarks = cJSON_AddArrayToObject(json, "benchmarks");
    for (guint i = 0; i < results->cases->len; i++)
        add_case(benchmarks, results->cases->pdata[i]);
    cJSON *skipped = cJSON_AddArrayToObject(json, "skipped");
    for (guint i = 0; i < results->skipped->len; i++) {
        const struct result_case *result = results->skipped->pdata[i];
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(skipped, entry);
        case_keys_to_json(&result->keys, entry);
        fields_write(skipped_fields, result, entry);
    }
    return json;
}

/* An entry to a line: a third smaller than indented JSON, and it greps and diffs well. */
static void print_entries(FILE *stream, const cJSON *json, const char *key)
{
    fprintf(stream, ",\n\"%s\": [", key);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, member_of(json, key)) {
        char *line = cJSON_PrintUnformatted(entry);
        fprintf(stream, "\n%s%s", line, entry->next ? "," : "\n");
        cJSON_free(line);
    }
    fputc(']', stream);
}

bool results_write(const struct results *results, const char *path, struct error *error)
{
    struct output_file file;
    if (!output_open(&file, path, error))
        return false;
    g_autoptr(cJSON) json = results_to_json(results);
    char *context = cJSON_Print(results->context);
    fprintf(file.stream, "{\n\"context\": %s", context);
    cJSON_free(context);
    print_entries(file.stream, json, "benchmarks");
    print_entries(file.stream, json, "skipped");
    fputs("\n}\n", file.stream);
    return output_commit(&file, error);
}
