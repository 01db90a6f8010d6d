#include "harness/report/slices.h"

#include <math.h>
#include <string.h>

#include "harness/report/kernels.h"
#include "harness/results/timing.h"
#include "support/text.h"

#define USUAL_VERTICES 20000.0

/* With a spread above this, even large differences may be the machine's. */
#define ALARMING_SPREAD 0.2

bool case_is(const struct result_case *result, const char *kernel)
{
    return strcmp(result->keys.kernel, kernel) == 0;
}

bool case_is_linear(const struct result_case *result)
{
    return strcmp(result->keys.method, "linear") == 0;
}

/* Where the value of KEY= starts in the dataset's spec, or NULL. A scene has no one value. */
static const char *spec_value(const char *dataset, const char *key)
{
    const char *found = g_strrstr(dataset, key);
    bool whole = found && found > dataset && strchr(":,", found[-1]);
    return whole && !g_str_has_prefix(dataset, "scene:") ? found + strlen(key) : NULL;
}

bool case_is_generated(const struct result_case *result)
{
    return spec_value(result->keys.dataset, "vertices=") != NULL;
}

static const char *with_any(const char *dataset, const char *key)
{
    const char *value = spec_value(dataset, key);
    if (!value)
        return dataset;
    return phrase("%.*s*%s", (int)(value - dataset), dataset, value + strcspn(value, ","));
}

static const char *dataset_about(const struct result_case *result, unsigned without)
{
    const char *dataset = result->keys.dataset;
    if (without & SETTING_SPEC_DETAILS && case_is_generated(result)) {
        int length = (int)strcspn(dataset, g_str_has_prefix(dataset, "tile:") ? "," : ":");
        if (without & SETTING_VERTICES)
            return phrase("%.*s", length, dataset);
        return phrase("%.*s of %s vertices", length, dataset,
                      text_count((double)result->keys.vertices));
    }
    if (without & SETTING_VERTICES)
        dataset = with_any(dataset, "vertices=");
    return without & SETTING_INFLUENCES ? with_any(dataset, "influences=") : dataset;
}

const char *case_about(const struct result_case *result, unsigned without)
{
    const struct case_keys *keys = &result->keys;
    g_autoptr(GString) about = g_string_new(NULL);
    if (!(without & SETTING_DATASET))
        g_string_append(about, dataset_about(result, without));
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (!(without & 1u << axis) && job_get(&keys->job, axis) != axes[axis].fallback)
            g_string_append_printf(about, ", %s%s%s", axes[axis].before, job_text(&keys->job, axis),
                                   axes[axis].after);
    /* `threaded` chooses its own workers, and stands beside the kernels on one thread. */
    if (!(without & SETTING_THREADS) && keys->threads_requested > 1 &&
        !case_chooses_workers(&result->keys))
        g_string_append_printf(about, ", %zu threads", keys->threads_requested);
    if (!case_is_linear(result))
        g_string_append_printf(about, ", %s skinning", keys->method);
    return g_intern_string(about->str);
}

const char *case_brief(const struct result_case *result, unsigned without)
{
    return case_about(result, without | SETTING_SPEC_DETAILS);
}

const char *case_label(const struct result_case *result)
{
    if (result->keys.threads_requested <= 1)
        return result->keys.kernel;
    return phrase("%s (%s%zu threads)", result->keys.kernel,
                  case_chooses_workers(&result->keys) ? "≤ " : "", result->keys.threads_requested);
}

double setting_number(const struct result_case *result, enum setting setting)
{
    const struct case_keys *keys = &result->keys;
    if (setting == SETTING_VERTICES)
        return (double)keys->vertices;
    if (setting == SETTING_INFLUENCES) {
        const char *value = spec_value(keys->dataset, "influences=");
        return value ? (double)g_ascii_strtoull(value, NULL, 10) : 0;
    }
    size_t axis = g_bit_nth_lsf(setting, -1);
    unsigned value = job_get(&keys->job, axis);
    if (axis == AXIS(max_isa)) /* from no ceiling down to the lowest */
        return value ? 1.0 / value : 0;
    return value || axes[axis].values ? (double)value : INFINITY;
}

const char *setting_text(const struct result_case *result, enum setting setting)
{
    size_t axis = g_bit_nth_lsf(setting, -1);
    if (axis < AXIS_COUNT && axes[axis].values)
        return job_text(&result->keys.job, axis);
    double number = setting_number(result, setting);
    return isinf(number) ? "all" : text_count(number);
}

static GPtrArray *array_of_arrays(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *cases_split(const GPtrArray *cases,
                       const char *(*key)(const struct result_case *, unsigned), unsigned argument)
{
    GPtrArray *parts = array_of_arrays();
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const char *name = key(cases->pdata[i], argument);
        GPtrArray *part = g_hash_table_lookup(by_key, name);
        if (!part) {
            g_ptr_array_add(parts, part = g_ptr_array_new());
            g_hash_table_insert(by_key, (void *)name, part);
        }
        g_ptr_array_add(part, cases->pdata[i]);
    }
    return parts;
}

static int by_kernel(const void *a, const void *b)
{
    const struct result_case *first = *(void *const *)a, *second = *(void *const *)b;
    int kernels = kernel_compare(first->keys.kernel, second->keys.kernel);
    return kernels ? kernels
                   : compare_numbers((double)first->keys.threads_requested,
                                     (double)second->keys.threads_requested);
}

static const char *kernel_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return result->keys.kernel;
}

static int by_first_kernel(const void *a, const void *b)
{
    return by_kernel((*(GPtrArray *const *)a)->pdata, (*(GPtrArray *const *)b)->pdata);
}

GPtrArray *cases_by_kernel(const GPtrArray *cases)
{
    GPtrArray *kernels = cases_split(cases, kernel_key, 0);
    g_ptr_array_sort(kernels, by_first_kernel);
    return kernels;
}

/* Of two cases that each stand for `count` others, the one to show first. */
static int by_interest(const struct result_case *const cases[2], const guint counts[2])
{
    double marks[2][5];
    for (int i = 0; i < 2; i++) {
        marks[i][0] = !case_is_linear(cases[i]);
        marks[i][1] = -(double)counts[i];
        marks[i][2] = (double)strlen(case_about(cases[i], SETTING_DATASET));
        marks[i][3] = case_is_generated(cases[i]);
        marks[i][4] = fabs(log((double)cases[i]->keys.vertices / USUAL_VERTICES));
    }
    for (size_t m = 0; m < G_N_ELEMENTS(marks[0]); m++)
        if (marks[0][m] != marks[1][m])
            return compare_numbers(marks[0][m], marks[1][m]);
    return 0;
}

int contest_compare(const void *a, const void *b)
{
    const GPtrArray *first = *(void *const *)a, *second = *(void *const *)b;
    return by_interest((const struct result_case *[]){first->pdata[0], second->pdata[0]},
                       (guint[]){first->len, second->len});
}

GPtrArray *cases_contests(const GPtrArray *cases)
{
    GPtrArray *contests = cases_split(cases, case_about, 0);
    for (guint i = 0; i < contests->len; i++)
        g_ptr_array_sort(contests->pdata[i], by_kernel);
    g_ptr_array_sort(contests, contest_compare);
    return contests;
}

const struct result_case *contest_find(const GPtrArray *contest, const char *kernel)
{
    for (guint i = 0; i < contest->len; i++)
        if (case_is(contest->pdata[i], kernel))
            return contest->pdata[i];
    return NULL;
}

GPtrArray *contest_ranking(const GPtrArray *contest)
{
    GPtrArray *ranking = g_ptr_array_new();
    for (guint i = 0; i < contest->len; i++)
        if (!case_is(contest->pdata[i], "threaded"))
            g_ptr_array_add(ranking, contest->pdata[i]);
    if (ranking->len == 0)
        g_ptr_array_extend(ranking, (GPtrArray *)contest, NULL, NULL);
    g_ptr_array_sort(ranking, timing_compare);
    return ranking;
}

const struct result_case *ranking_subject(const GPtrArray *ranking)
{
    const struct result_case *subject = contest_find(ranking, "auto");
    return subject ? subject : ranking->pdata[0];
}

GPtrArray *ranking_ties(const GPtrArray *ranking, const struct result_case *result)
{
    GPtrArray *ties = g_ptr_array_new();
    for (guint i = 0; i < ranking->len; i++)
        if (ranking->pdata[i] != result && !timing_is_ahead(result, ranking->pdata[i]) &&
            !timing_is_ahead(ranking->pdata[i], result))
            text_add(ties, "%s", case_at(ranking, i)->keys.kernel);
    return ties;
}

guint ranking_place(const GPtrArray *ranking, const struct result_case *result)
{
    guint place = 1;
    for (guint i = 0; i < ranking->len && ranking->pdata[i] != result; i++)
        place += timing_is_ahead(ranking->pdata[i], result);
    return place;
}

bool ranking_has_winner(const GPtrArray *ranking)
{
    for (guint i = 1; i < ranking->len; i++)
        if (!timing_is_ahead(ranking->pdata[0], ranking->pdata[i]))
            return false;
    return true;
}

/* A busy spell spoils some groups and spares the typical case, so a quarter of the cases is enough,
 * and so is one contest whose ratios mean nothing. */
const char *contests_alarm(const GPtrArray *contests)
{
    guint cases = 0, noisy = 0, delayed = 0, uneven = 0;
    for (guint i = 0; i < contests->len; i++) {
        g_autoptr(GPtrArray) ranking = contest_ranking(contests->pdata[i]);
        bool disturbed = false;
        for (guint k = 0; k < ranking->len; k++, cases++) {
            disturbed |= timing_disturbed(ranking->pdata[0], ranking->pdata[k]);
            delayed += timing_lost_share(ranking->pdata[k]) > 0;
            noisy += timing_spread(ranking->pdata[k]) > ALARMING_SPREAD;
        }
        uneven += disturbed;
    }
    if (uneven)
        return phrase("other programs slowing some kernels more than others in %u of %s", uneven,
                      text_plural(contests->len, "comparison"));
    if (4 * MAX(delayed, noisy) < MAX(cases, 1))
        return "";
    return phrase("%s in %u of %s",
                  delayed > noisy ? "much of the time spent waiting for a CPU"
                                  : phrase("a spread over %s", text_percent(ALARMING_SPREAD)),
                  MAX(delayed, noisy), text_plural(cases, "case"));
}

GPtrArray *contests_kernels(const GPtrArray *contests)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (guint i = 0; i < contests->len; i++)
        g_ptr_array_extend(cases, contests->pdata[i], NULL, NULL);
    g_autoptr(GPtrArray) by_kernel = cases_by_kernel(cases);
    GPtrArray *kernels = g_ptr_array_new();
    for (guint k = 0; k < by_kernel->len; k++)
        text_add(kernels, "%s", case_at(by_kernel->pdata[k], 0)->keys.kernel);
    return kernels;
}

static const char *label_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return case_label(result);
}

static int by_setting(const void *a, const void *b, void *setting)
{
    return compare_numbers(setting_number(*(void *const *)a, GPOINTER_TO_UINT(setting)),
                           setting_number(*(void *const *)b, GPOINTER_TO_UINT(setting)));
}

static int by_size(const void *a, const void *b)
{
    const GPtrArray *charts[2] = {*(void *const *)a, *(void *const *)b};
    const struct result_case *cases[2];
    guint counts[2] = {0};
    for (int i = 0; i < 2; i++) {
        cases[i] = case_at(charts[i]->pdata[0], 0);
        for (guint c = 0; c < charts[i]->len; c++)
            counts[i] += ((const GPtrArray *)charts[i]->pdata[c])->len;
    }
    return by_interest(cases, counts);
}

GPtrArray *cases_charts(const GPtrArray *cases, enum setting setting)
{
    GPtrArray *charts = array_of_arrays();
    g_autoptr(GPtrArray) slices = cases_split(cases, case_about, setting);
    for (guint i = 0; i < slices->len; i++) {
        g_ptr_array_sort(slices->pdata[i], by_kernel);
        g_autoptr(GPtrArray) curves = cases_split(slices->pdata[i], label_key, 0);
        for (guint c = curves->len; c-- > 0;) {
            GPtrArray *curve = curves->pdata[c];
            g_ptr_array_sort_with_data(curve, by_setting, GUINT_TO_POINTER(setting));
            if (setting_number(curve->pdata[0], setting) ==
                setting_number(last_case(curve), setting))
                g_ptr_array_remove_index(curves, c);
        }
        if (curves->len > 0)
            g_ptr_array_add(charts, g_steal_pointer(&curves));
    }
    g_ptr_array_sort(charts, by_size);
    return charts;
}
