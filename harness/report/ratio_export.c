#include "harness/report/ratio_export.h"

#include <math.h>

#include "harness/compare/formats.h"
#include "harness/results/fields.h"
#include "harness/track/trend.h"
#include "support/json.h"
#include "support/text.h"

/* The order is lasting: new columns go at the end. */
#define COMMON_COLUMNS "name,kernel,dataset,ratio,low_ratio,high_ratio,verdict,reason"
#define COMPARISON_COLUMNS COMMON_COLUMNS ",base,new"
#define HISTORY_COLUMNS                                                                            \
    COMMON_COLUMNS ",commit,date,subject,status,accepted,step_ratio,instructions_per_vertex,cpu"

/* Trackers divide one value by another, so they get 1.02 and not 2%. */
static cJSON *add_row(cJSON *rows, const struct case_keys *keys, struct interval change,
                      enum verdict verdict, const char *reason)
{
    cJSON *row = cJSON_CreateObject();
    cJSON_AddItemToArray(rows, row);
    case_keys_to_json(keys, row);
    figure_write(row, "ratio", 1 + change.centre / 100);
    if (isfinite(change.high)) {
        figure_write(row, "low_ratio", 1 + change.low / 100);
        figure_write(row, "high_ratio", 1 + change.high / 100);
    }
    cJSON_AddStringToObject(row, "verdict", verdict_names[verdict]);
    cJSON_AddStringToObject(row, "reason", reason);
    return row;
}

static void add_comparison(cJSON *rows, const struct comparison *comparison)
{
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        cJSON *row =
            add_row(rows, &compared->keys, compared->change, compared->verdict, compared->reason);
        cJSON_AddStringToObject(row, "base", comparison->labels[BASE]);
        cJSON_AddStringToObject(row, "new", comparison->labels[NEW]);
        cJSON_AddStringToObject(
            row, "extra",
            phrase("%s, against %s", verdict_names[compared->verdict], comparison->labels[BASE]));
    }
}

/* With `only` at -1, every commit. */
static void add_timeline(cJSON *rows, const struct history *history,
                         const struct timeline *timeline, int only)
{
    g_auto(Trend) trend = trend_of(history, timeline);
    for (int i = 0; i < trend.count; i++) {
        const struct level *level = &trend.levels[i];
        if (!level->reading || (only >= 0 && i != only))
            continue;
        const struct commit *commit = history_commit(history, i);
        cJSON *row =
            add_row(rows, &timeline->keys, level->total, level->link.verdict, level->link.reason);
        cJSON_AddStringToObject(row, "commit", commit->hash);
        cJSON_AddStringToObject(row, "date", commit->date);
        cJSON_AddStringToObject(row, "subject", commit->subject);
        cJSON_AddStringToObject(row, "status", commit_status_names[level->reading->status]);
        cJSON_AddNumberToObject(row, "accepted", commit->accepted);
        figure_write(row, "step_ratio", level_is_step(level) ? 1 + level->step.centre / 100 : NAN);
        figure_write(row, "instructions_per_vertex", level->reading->instructions);
        cJSON_AddStringToObject(row, "cpu", level->link.cpu);
        cJSON_AddStringToObject(row, "extra",
                                phrase("%.10s, on %s", commit->hash, level->link.cpu));
    }
}

static bool find_commit(const struct history *history, const char *start, int *index,
                        struct error *error)
{
    size_t matches = 0;
    for (int i = 0; history && i < (int)history->commits->len; i++) {
        if (g_str_has_prefix(history_commit(history, i)->hash, start)) {
            *index = i;
            matches++;
        }
    }
    return matches == 1 ||
           FAIL(error, "--commit takes a hash, and %s of the history's commits starts with '%s'",
                matches ? "more than one" : "none", start);
}

static void add_github(cJSON *out, const cJSON *row, const char *unit)
{
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(out, entry);
    cJSON_AddStringToObject(entry, "name", member_text(row, "name"));
    cJSON_AddStringToObject(entry, "unit", unit);
    figure_write(entry, "value", member_number(row, "ratio"));
    double range = (member_number(row, "high_ratio") - member_number(row, "low_ratio")) / 2;
    if (isfinite(range))
        cJSON_AddStringToObject(entry, "range", phrase("± %.4f", range));
    cJSON_AddStringToObject(entry, "extra", member_text(row, "extra"));
}

static void add_bencher(cJSON *out, const cJSON *row, const char *measure,
                        enum export_format format)
{
    cJSON *measures = export_bencher_measures(out, member_text(row, "name"), format);
    cJSON *ratio = cJSON_AddObjectToObject(measures, measure);
    figure_write(ratio, "value", member_number(row, "ratio"));
    figure_write(ratio, "lower_value", member_number(row, "low_ratio"));
    figure_write(ratio, "upper_value", member_number(row, "high_ratio"));
    double instructions = member_number(row, "instructions_per_vertex");
    if (isfinite(instructions))
        figure_write(cJSON_AddObjectToObject(measures, "instructions-per-vertex"), "value",
                     instructions);
}

static GString *for_tracker(const cJSON *rows, bool history, enum export_format format,
                            warning_sink *warn)
{
    g_autoptr(cJSON) out = format == EXPORT_GITHUB ? cJSON_CreateArray() : cJSON_CreateObject();
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        if (isnan(member_number(row, "ratio")))
            warn("%s is left out: %s", text_visible(member_text(row, "name")),
                 text_visible(member_text(row, "reason")));
        else if (format == EXPORT_GITHUB)
            add_github(out, row, history ? "× the first commit's time" : "× BASE's time");
        else
            add_bencher(out, row, history ? "time-over-first-commit" : "time-over-base", format);
    }
    g_autofree char *text = cJSON_Print(out);
    return g_string_append_c(g_string_new(text), '\n');
}

GString *ratio_export_text(const struct ratios *ratios, const char *commit,
                           enum export_format format, warning_sink *warn, struct error *error)
{
    const struct history *history = ratios->history;
    int only = history && format != EXPORT_CSV ? (int)history->commits->len - 1 : -1;
    if (commit && !find_commit(history, commit, &only, error))
        return NULL;
    if (history ? history->partial : ratios->comparison.partial)
        warn("the file is partial: its run did not finish");
    g_autoptr(cJSON) rows = cJSON_CreateArray();
    add_comparison(rows, &ratios->comparison);
    for (guint i = 0; history && i < history->timelines->len; i++)
        add_timeline(rows, history, history->timelines->pdata[i], only);
    if (format != EXPORT_CSV)
        return for_tracker(rows, history, format, warn);

    const char *header = history ? HISTORY_COLUMNS : COMPARISON_COLUMNS;
    g_auto(GStrv) columns = g_strsplit(header, ",", -1);
    GString *out = g_string_append_c(g_string_new(header), '\n');
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        export_csv_row(out, columns, row);
    }
    return out;
}
