#include "harness/cli/sweep/table.h"

#include <math.h>
#include <stdio.h>

#include "harness/plan/catalogue.h"

char *printable(const char *text)
{
    GString *shown = g_string_new(NULL);
    for (; *text; text++) {
        if (g_ascii_iscntrl(*text))
            g_string_append_printf(shown, "\\%03o", *text);
        else
            g_string_append_c(shown, *text);
    }
    return g_string_free(shown, FALSE);
}

static char *label_of(const struct result_case *result)
{
    g_autofree char *kernel = printable(result->keys.kernel);
    if (result->keys.threads_requested == 1)
        return g_steal_pointer(&kernel);
    return g_strdup_printf("%s x%zu", kernel, result->keys.threads_requested);
}

static int label_width(const GPtrArray *cases, int width)
{
    for (guint i = 0; i < cases->len; i++) {
        g_autofree char *label = label_of(cases->pdata[i]);
        width = MAX(width, (int)strlen(label));
    }
    return width;
}

/* Prints the group's name, and returns the width of its first column. */
static int print_title(const struct results *group)
{
    const struct result_case *first = (group->cases->len ? group->cases : group->skipped)->pdata[0];
    g_autofree char *name = printable(first->keys.group);
    printf("\n%s  (%zu vertices)\n", name, first->keys.vertices);
    return label_width(group->skipped, label_width(group->cases, (int)strlen("kernel")));
}

static void print_skipped(const struct results *group, int width)
{
    for (guint i = 0; i < group->skipped->len; i++) {
        const struct result_case *result = group->skipped->pdata[i];
        g_autofree char *label = label_of(result), *reason = printable(result->reason);
        printf("  %-*s  %s: %s\n", width, label, status_names[result->status], reason);
    }
}

void table_print_verdicts(const struct results *group)
{
    int width = print_title(group);
    for (guint i = 0; i < group->cases->len; i++) {
        const struct result_case *result = group->cases->pdata[i];
        g_autofree char *label = label_of(result);
        printf("  %-*s  ok: error %.3f of the tolerance\n", width, label, result->max_error);
    }
    print_skipped(group, width);
}

static GPtrArray *cases_of_method(const GPtrArray *cases, skinlab_method method)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        if (((struct result_case *)cases->pdata[i])->keys.method == method_name(method))
            g_ptr_array_add(chosen, cases->pdata[i]);
    return chosen;
}

static guint baseline_index(const GPtrArray *cases, const struct table_style *style)
{
    for (guint i = 0; i < cases->len; i++)
        if (g_strcmp0(((struct result_case *)cases->pdata[i])->keys.kernel, style->baseline) == 0)
            return i;
    return 0;
}

static char *speedup_heading(const struct result_case *baseline)
{
    g_autofree char *label = label_of(baseline);
    return g_strdup_printf("speed-up over %s", label);
}

static void print_cell(int width, int decimals, double value, const char *unit)
{
    if (isfinite(value))
        printf("  %*.*f%s", width - (int)strlen(unit), decimals, value, unit);
    else
        printf("  %*s", width, "-");
}

static void print_ranking(const GPtrArray *cases, int width, const struct table_style *style)
{
    const struct result_case *baseline = cases->pdata[baseline_index(cases, style)];
    g_autofree char *speedup = speedup_heading(baseline);
    bool rated = isfinite(baseline->floor_ns_per_vertex), counted = isfinite(baseline->cycles);
    printf("  %-*s  ns/vertex  spread  %s%s%s%s  workers     bind us\n", width, "kernel", speedup,
           style->show_error ? "     error" : "", rated ? "  of limit   floor" : "",
           counted ? "  cycles/vertex   IPC" : "");
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i];
        g_autofree char *label = label_of(result);
        double half_range = (result->high_ns_per_vertex - result->low_ns_per_vertex) / 2;
        printf("  %-*s", width, label);
        print_cell(9, 3, result->ns_per_vertex, "");
        print_cell(6, 1,
                   result->repetition_count > 1 ? 100 * half_range / result->ns_per_vertex : NAN,
                   "%");
        print_cell((int)strlen(speedup), 2, result_case_speedup(result, baseline), "x");
        if (style->show_error)
            print_cell(8, 3, result->max_error, "");
        if (rated) {
            print_cell(8, 0, 100 * result->limit_fraction, "%");
            print_cell(6, 3, result->floor_ns_per_vertex, "");
        }
        if (counted) {
            double vertices = case_vertices(&result->keys);
            print_cell(13, 2, result->cycles / vertices, "");
            print_cell(4, 1, result->instructions / result->cycles, "");
        }
        print_cell(7, 0, (double)result->keys.workers, "");
        print_cell(10, 1, result->bind_ns / 1000, "");
        putchar('\n');
    }
}

void table_print_timings(const struct results *group, const struct table_style *style)
{
    int width = print_title(group);
    for (skinlab_method method = 0; method <= SKINLAB_METHOD_DUAL_QUATERNION; method++) {
        g_autoptr(GPtrArray) cases = cases_of_method(group->cases, method);
        if (cases->len && method != SKINLAB_METHOD_LINEAR)
            puts("  Dual quaternions, a different job:");
        if (cases->len)
            print_ranking(cases, width, style);
    }
    print_skipped(group, width);
}

/* The settings of a case, as its group's name has them after the dataset. */
static const char *job_of(const struct result_case *result)
{
    const struct case_keys *keys = &result->keys;
    return keys->group + (g_str_has_prefix(keys->group, keys->dataset) ? strlen(keys->dataset) : 0);
}

/* The index of the case with the same kernel and threads, or the length. */
static guint index_of_like(const GPtrArray *cases, const struct result_case *like)
{
    guint i = 0;
    for (; i < cases->len; i++) {
        const struct case_keys *keys = &((struct result_case *)cases->pdata[i])->keys;
        if (keys->kernel == like->keys.kernel &&
            keys->threads_requested == like->keys.threads_requested)
            break;
    }
    return i;
}

/* `datasets` holds, for each dataset of one job, its cases of one method. */
static void print_mean(const GPtrArray *datasets, const struct table_style *style)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new(), complete = g_ptr_array_new();
    for (guint d = 0; d < datasets->len; d++) {
        const GPtrArray *cases = datasets->pdata[d];
        for (guint i = 0; i < cases->len; i++)
            if (index_of_like(rows, cases->pdata[i]) == rows->len)
                g_ptr_array_add(rows, cases->pdata[i]);
    }
    for (guint d = 0; d < datasets->len; d++)
        if (((GPtrArray *)datasets->pdata[d])->len == rows->len)
            g_ptr_array_add(complete, datasets->pdata[d]);
    if (rows->len == 0 || datasets->len < 2)
        return;

    const struct result_case *baseline = rows->pdata[baseline_index(rows, style)];
    g_autofree char *speedup = speedup_heading(baseline);
    printf("\nGeometric mean over %u dataset%s (%s%s)", complete->len,
           complete->len == 1 ? "" : "s", baseline->keys.method, job_of(baseline));
    if (complete->len < datasets->len)
        printf("; %u left out, which not every kernel ran", datasets->len - complete->len);
    putchar('\n');
    if (complete->len == 0)
        return;
    int width = label_width(rows, (int)strlen("kernel"));
    printf("  %-*s  ns/vertex  %s\n", width, "kernel", speedup);
    for (guint row = 0; row < rows->len; row++) {
        double log_time = 0, log_speedup = 0;
        for (guint d = 0; d < complete->len; d++) {
            const GPtrArray *cases = complete->pdata[d];
            const struct result_case *result = cases->pdata[index_of_like(cases, rows->pdata[row])];
            log_time += log(result->ns_per_vertex);
            log_speedup +=
                log(result_case_speedup(result, cases->pdata[index_of_like(cases, baseline)]));
        }
        g_autofree char *label = label_of(rows->pdata[row]);
        printf("  %-*s", width, label);
        print_cell(9, 3, exp(log_time / complete->len), "");
        print_cell((int)strlen(speedup), 2, exp(log_speedup / complete->len), "x");
        putchar('\n');
    }
}

static void print_job_means(const struct results *results, const char *job, skinlab_method method,
                            const struct table_style *style)
{
    g_autoptr(GPtrArray) datasets =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_group = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->cases->len + results->skipped->len; i++) {
        bool measured = i < results->cases->len;
        struct result_case *result =
            measured ? results->cases->pdata[i] : results->skipped->pdata[i - results->cases->len];
        if (result->keys.method != method_name(method) || strcmp(job_of(result), job) != 0)
            continue;
        GPtrArray *cases = g_hash_table_lookup(by_group, result->keys.group);
        if (!cases) {
            cases = g_ptr_array_new();
            g_ptr_array_add(datasets, cases);
            g_hash_table_insert(by_group, (void *)result->keys.group, cases);
        }
        if (measured)
            g_ptr_array_add(cases, result);
    }
    print_mean(datasets, style);
}

void table_print_means(const struct results *results, const struct table_style *style)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->cases->len; i++) {
        const char *job = job_of(results->cases->pdata[i]);
        if (!g_hash_table_add(seen, (void *)job))
            continue;
        print_job_means(results, job, SKINLAB_METHOD_LINEAR, style);
        print_job_means(results, job, SKINLAB_METHOD_DUAL_QUATERNION, style);
    }
}
