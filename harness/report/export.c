#include "harness/report/export.h"

#include <math.h>
#include <string.h>

#include "harness/report/machines.h"
#include "harness/results/fields.h"
#include "support/text.h"

const char *const export_format_names[] = {"csv", "github-action-benchmark", "bencher",
                                           "bencher-v1", NULL};

/* The order is lasting. An axis that is not named here gets a column at the end. */
static char **csv_columns(void)
{
    g_autoptr(GString) header = g_string_new(
        "name,kernel,method,dataset,vertices,outputs,layout,normals,order,max_influences,instances,"
        "threads_requested,workers,pin,cache,max_isa,group,status,reason,repetitions,real_time,"
        "ns_per_vertex,low_ns_per_vertex,high_ns_per_vertex,drift,max_error,bind_ns,"
        "bytes_per_vertex,limit_fraction,floor_ns_per_vertex,bytes_read,bytes_written,flops,"
        "working_set,cycles,instructions,cache_misses,choice,label,file,commit,date,partial,"
        "position_error,normal_error,tangent_error,separate_pass,stream");
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (!strstr(header->str, phrase(",%s,", axes[axis].key)))
            g_string_append_printf(header, ",%s", axes[axis].key);
    return g_strsplit(header->str, ",", -1);
}

static cJSON *row_of(const struct results *results, const struct result_case *result)
{
    cJSON *row = cJSON_CreateObject();
    case_keys_to_json(&result->keys, row);
    fields_write(skipped_fields, result, row);
    if (result->repetition_count > 0) {
        figure_write(row, "repetitions", (double)result->repetition_count);
        figure_write(row, "real_time", result->real_ns);
        figure_write(row, "ns_per_vertex", result->ns_per_vertex);
        figure_write(row, "low_ns_per_vertex", result->low_ns_per_vertex);
        figure_write(row, "high_ns_per_vertex", result->high_ns_per_vertex);
        fields_write(repetition_fields, result, row);
        fields_write(median_fields, result, row);
    }
    cJSON_AddStringToObject(row, "label", info_text(results, "label"));
    cJSON_AddStringToObject(row, "commit", info_text(results, "commit"));
    cJSON_AddStringToObject(row, "date", member_text(results->context, "date"));
    cJSON_AddNumberToObject(row, "partial", cJSON_IsTrue(results_info(results, "partial")));
    return row;
}

/* Quotes do not stop a spreadsheet from running a formula, or from reading the commit 1234e56 as a
 * number. An apostrophe in front does. */
static void append_csv_text(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    bool misread = g_regex_match_simple("\\A(\\s*[-=+@]|[\\t\\r\\n]|\\d+(e\\d+)?\\z)", valid,
                                        G_REGEX_CASELESS, 0);
    g_autoptr(GString) cell = g_string_new(valid);
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, "\"%s%s\"", misread ? "'" : "", cell->str);
}

void export_csv_row(GString *out, char *const *columns, const cJSON *row)
{
    for (size_t c = 0; columns[c]; c++) {
        const cJSON *item = member_of(row, columns[c]);
        if (cJSON_IsNumber(item))
            g_string_append_printf(out, "%.15g", item->valuedouble);
        else if (cJSON_IsBool(item))
            g_string_append_c(out, cJSON_IsTrue(item) ? '1' : '0');
        else if (item && *item->valuestring)
            append_csv_text(out, item->valuestring);
        g_string_append_c(out, columns[c + 1] ? ',' : '\n');
    }
}

static void append_csv_rows(GString *out, char *const *columns, const struct results *results,
                            const GPtrArray *cases, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(cJSON) row = row_of(results, cases->pdata[i]);
        cJSON_AddStringToObject(row, "file", file);
        export_csv_row(out, columns, row);
    }
}

static GString *csv(const GPtrArray *files, char *const *paths)
{
    GString *out = g_string_new(NULL);
    g_auto(GStrv) columns = csv_columns();
    for (size_t c = 0; columns[c]; c++)
        g_string_append_printf(out, "%s%c", columns[c], columns[c + 1] ? ',' : '\n');
    for (guint i = 0; i < files->len; i++) {
        const struct results *results = files->pdata[i];
        append_csv_rows(out, columns, results, results->cases, paths[i]);
        append_csv_rows(out, columns, results, results->skipped, paths[i]);
    }
    return out;
}

/* For its tool `customSmallerIsBetter`. */
static cJSON *github(const GPtrArray *cases)
{
    cJSON *rows = cJSON_CreateArray();
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        double range = (result->high_ns_per_vertex - result->low_ns_per_vertex) / 2;
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        cJSON_AddStringToObject(row, "name", result->keys.name);
        cJSON_AddStringToObject(row, "unit", "ns/vertex");
        figure_write(row, "value", result->ns_per_vertex);
        cJSON_AddStringToObject(row, "range", phrase("± %s", text_figure(range)));
        cJSON_AddStringToObject(
            row, "extra",
            phrase("median of %s", text_plural(result->repetition_count, "repetition")));
    }
    return rows;
}

/* Version 1 of the Bencher Metric Format wraps a name's measures in a list of variants. */
cJSON *export_bencher_measures(cJSON *rows, const char *name, enum export_format format)
{
    if (format == EXPORT_BENCHER)
        return cJSON_AddObjectToObject(rows, name);
    cJSON *variant = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(rows, name), variant);
    return cJSON_AddObjectToObject(variant, "measures");
}

/* Its built-in measure `latency` is in nanoseconds. */
static cJSON *bencher(const GPtrArray *cases, enum export_format format)
{
    cJSON *rows = cJSON_CreateObject();
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        double vertices = result->real_ns / result->ns_per_vertex;
        cJSON *latency = cJSON_AddObjectToObject(
            export_bencher_measures(rows, result->keys.name, format), "latency");
        figure_write(latency, "value", result->real_ns);
        figure_write(latency, "lower_value", result->low_ns_per_vertex * vertices);
        figure_write(latency, "upper_value", result->high_ns_per_vertex * vertices);
    }
    return rows;
}

GString *export_text(const GPtrArray *files, char *const *paths, enum export_format format)
{
    if (format == EXPORT_CSV)
        return csv(files, paths);
    const GPtrArray *cases = ((const struct results *)files->pdata[0])->cases;
    g_autoptr(cJSON) json = format == EXPORT_GITHUB ? github(cases) : bencher(cases, format);
    char *text = cJSON_Print(json);
    GString *out = g_string_append_c(g_string_new(text), '\n');
    cJSON_free(text);
    return out;
}
