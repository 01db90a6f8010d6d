#include "harness/cli/sweep/table.h"

#include <math.h>
#include <stdio.h>

#include "harness/report/mean.h"
#include "harness/report/slices.h"
#include "harness/results/timing.h"
#include "support/columns.h"
#include "support/text.h"

static const char *const attributes[] = {"position", "normal", "tangent"};

static const char *label_of(const struct result_case *result)
{
    return phrase("%s%s", case_label(result), result->separate_pass ? " + pass" : "");
}

const struct result_case *table_baseline(const GPtrArray *cases, const struct table_style *style)
{
    const struct result_case *named = style->baseline ? contest_find(cases, style->baseline) : NULL;
    return named ? named : cases->pdata[0];
}

const char *table_speedup(const struct result_case *result, const struct result_case *baseline)
{
    if (timing_disturbed(result, baseline))
        return "disturbed";
    bool tie = result != baseline && timing_ties(result, baseline, INTERLEAVED_FLOOR);
    return phrase("%s%.2fx", tie ? "tie " : "", timing_speedup(result, baseline));
}

static void put_figure(struct columns *table, int decimals, double value, const char *unit)
{
    if (isfinite(value))
        columns_cell(table, "%.*f%s", decimals, value, unit);
    else
        columns_cell(table, "-");
}

static const char *error_headings(const struct result_case *result)
{
    const char *headings = "";
    for (size_t a = 0; a <= result->keys.job.outputs && a < G_N_ELEMENTS(attributes); a++)
        headings = phrase("%s\t>%s error", headings, attributes[a]);
    return headings;
}

static void put_errors(struct columns *table, const struct result_case *result)
{
    for (size_t a = 0; a <= result->keys.job.outputs; a++)
        put_figure(table, 3, result->errors[a], "");
}

static void put_details(struct columns *table, const struct result_case *result, bool counted)
{
    put_figure(table, 0, 100 * result->limit_fraction, "%");
    if (counted) {
        put_figure(table, 2, result->cycles / case_vertices(&result->keys), "");
        put_figure(table, 1, result->instructions / result->cycles, "");
    }
    columns_cell(table, "%zu", result->keys.workers);
    put_figure(table, 1, result->bind_ns / 1000, "");
}

/* "2=" where others have the same place. */
static const char *place_of(const GPtrArray *ranking, const guint *places,
                            const struct result_case *result)
{
    guint index = 0, sharing = 0;
    g_ptr_array_find((GPtrArray *)ranking, result, &index);
    for (guint i = 0; i < ranking->len; i++)
        sharing += places[i] == places[index];
    return phrase("%u%s", places[index], sharing > 1 ? "=" : "");
}

static void print_ranking(const GPtrArray *cases, const struct table_style *style)
{
    g_autoptr(GPtrArray) ranking = g_ptr_array_new();
    g_ptr_array_extend(ranking, (GPtrArray *)cases, NULL, NULL);
    g_ptr_array_sort(ranking, timing_compare);
    g_autofree guint *places = g_new(guint, ranking->len);
    for (guint i = 0; i < ranking->len; i++)
        places[i] = ranking_place(ranking, ranking->pdata[i]);

    const struct result_case *baseline = table_baseline(cases, style);
    bool is_mean = !isfinite(baseline->bytes_written), counted = isfinite(baseline->cycles);
    bool details = style->details && !is_mean;
    const char *counts = counted ? "\t>cycles/vertex\t>IPC" : "";
    struct columns *table = columns_create(phrase(
        "rank\tkernel\t>ns/vertex%s\t>spread\t>speed-up over %s%s%s", is_mean ? "" : "\t>us/frame",
        text_visible(case_label(baseline)), style->errors ? error_headings(baseline) : "",
        details ? phrase("\t>of limit%s\t>workers\t>bind us", counts) : ""));
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = (style->details ? cases : ranking)->pdata[i];
        columns_cell(table, "%s", place_of(ranking, places, result));
        columns_cell(table, "%s", label_of(result));
        put_figure(table, 3, result->ns_per_vertex, "");
        if (!is_mean)
            put_figure(table, result->real_ns < 1e4 ? 2 : 1, result->real_ns / 1000, "");
        put_figure(table, 1, 100 * timing_spread(result), "%");
        columns_cell(table, "%s", table_speedup(result, baseline));
        if (style->errors)
            put_errors(table, result);
        if (details)
            put_details(table, result, counted);
    }
    columns_print(table, "  ", stdout);
}

void table_print_ranking(const char *title, const GPtrArray *cases, const struct table_style *style)
{
    printf("\n%s\n", text_visible(title));
    print_ranking(cases, style);
}

static void print_title(const struct result_case *first)
{
    printf("\n%s  (%zu vertices", text_visible(first->keys.group), first->keys.vertices);
    if (isfinite(first->floor_ns_per_vertex))
        printf("; %s cannot beat %.3f ns/vertex",
               first->keys.workers == 1 ? "one thread" : phrase("%zu threads", first->keys.workers),
               first->floor_ns_per_vertex);
    puts(")");
}

static const char *method_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return result->keys.method;
}

void table_print_group(const GPtrArray *cases, const struct table_style *style)
{
    print_title(cases->pdata[0]);
    g_autoptr(GPtrArray) methods = cases_split(cases, method_key, 0);
    for (guint i = 0; i < methods->len; i++) {
        bool linear = case_is_linear(case_at(methods->pdata[i], 0));
        if (i > 0 || !linear)
            printf("  %s, a different job:\n", linear ? "Linear blending" : "Dual quaternions");
        print_ranking(methods->pdata[i], style);
    }
}

static void print_skipped(const struct results *group)
{
    if (!group->cases->len)
        print_title(group->skipped->pdata[0]);
    struct columns *table = columns_create("\t");
    for (guint i = 0; i < group->skipped->len; i++) {
        const struct result_case *result = group->skipped->pdata[i];
        columns_cell(table, "%s", case_label(result));
        columns_cell(table, "%s: %s", status_names[result->status], result->reason);
    }
    columns_print(table, "  ", stdout);
    fflush(stdout);
}

void table_print_timings(const struct results *group, const struct table_style *style)
{
    if (group->cases->len)
        table_print_group(group->cases, style);
    print_skipped(group);
}

void table_print_verdicts(const struct results *group)
{
    if (group->cases->len) {
        print_title(group->cases->pdata[0]);
        struct columns *table =
            columns_create(phrase("kernel\tverdict%s", error_headings(group->cases->pdata[0])));
        for (guint i = 0; i < group->cases->len; i++) {
            columns_cell(table, "%s", label_of(group->cases->pdata[i]));
            columns_cell(table, "ok");
            put_errors(table, group->cases->pdata[i]);
        }
        columns_print(table, "  ", stdout);
    }
    print_skipped(group);
}

void table_print_means(const GPtrArray *cases, const struct table_style *style)
{
    g_autoptr(GPtrArray) jobs = cases_split(cases, case_about, SETTING_DATASET | SETTING_THREADS);
    for (guint j = 0; j < jobs->len; j++) {
        g_autoptr(GPtrArray) groups = cases_split(jobs->pdata[j], case_about, SETTING_THREADS);
        const GPtrArray *fullest = groups->pdata[0];
        for (guint i = 1; i < groups->len; i++)
            if (((GPtrArray *)groups->pdata[i])->len > fullest->len)
                fullest = groups->pdata[i];
        struct mean mean = mean_create(groups, fullest, true);
        if (mean.count > 1)
            table_print_ranking(mean_title(&mean), mean.cases, style);
        g_ptr_array_unref(mean.cases);
    }
}
