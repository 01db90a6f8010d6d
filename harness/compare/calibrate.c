#include "harness/compare/calibrate.h"

#include <math.h>

#include "harness/compare/comparison_json.h"
#include "support/columns.h"

/* meson.build makes a plugin for each. */
static const int extra_percents[CALIBRATION_TRUTHS] = {0, 1, 2, 5};

/* How often a slowdown must be caught for the machine to count as resolving it. */
#define RESOLVED_FRACTION 0.9

struct calibration calibration_start(struct rules rules)
{
    struct calibration calibration = {.rules = rules};
    for (int i = 0; i < CALIBRATION_TRUTHS; i++) {
        calibration.rows[i].extra_percent = extra_percents[i];
        calibration.rows[i].threshold = !isnan(rules.threshold)  ? rules.threshold
                                        : extra_percents[i] == 1 ? 0.5
                                                                 : 1;
    }
    return calibration;
}

/* In the build folder, or else where it is installed. */
static char *plugin_path(int extra_percent)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *name = g_strdup_printf("extra-work-%d.so", extra_percent);
    g_autofree char *built = g_build_filename(folder, "harness", "compare", name, NULL);
    if (g_file_test(built, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&built);
    g_autofree char *prefix = g_path_get_dirname(folder);
    g_autofree char *installed = g_canonicalize_filename(CALIBRATION_DIR, prefix);
    return g_build_filename(installed, name, NULL);
}

static bool add_cases(struct calibration_row *row, struct live live, struct rules rules,
                      struct error *error)
{
    g_autofree char *base = plugin_path(0), *new = plugin_path(row->extra_percent);
    g_auto(Pairing) pairing = {0};
    rules.threshold = row->threshold;
    g_auto(Comparison) comparison = {.rules = rules};
    live.pairing = &pairing;
    if (!pairing_of_libraries(&pairing, (const char *[]){base, new}, live.plan, ignore_warning,
                              error) ||
        !live_compare(&live, &comparison, error))
        return false;
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(&comparison, i)); i++) {
        if (compared->verdict == VERDICT_SKIPPED)
            continue;
        if (isnan(compared->change.centre))
            return FAIL(error, "%s: %s", compared->keys.name, compared->reason);
        row->cases++;
        row->verdicts[compared->verdict]++;
        row->total_change += compared->change.centre;
        row->total_seconds += compared->seconds;
    }
    return row->cases || comparison.partial || FAIL(error, "no case to run: every kernel declined");
}

bool calibration_add_trial(struct calibration *calibration, struct live live, struct error *error)
{
    for (int i = 0; i < CALIBRATION_TRUTHS; i++)
        if (!add_cases(&calibration->rows[i], live, calibration->rules, error))
            return false;
    return true;
}

static size_t false_alarms(const struct calibration *calibration)
{
    const size_t *counts = calibration->rows[0].verdicts;
    return counts[VERDICT_SLOWER] + counts[VERDICT_LARGER] + counts[VERDICT_FASTER];
}

/* The least slowdown that is caught, as every greater one is; or 0. */
static int resolved_percent(const struct calibration *calibration)
{
    int least = 0;
    for (const struct calibration_row *row = &calibration->rows[CALIBRATION_TRUTHS - 1];
         row->extra_percent && row->cases &&
         (double)row->verdicts[VERDICT_SLOWER] >= RESOLVED_FRACTION * (double)row->cases;
         row--)
        least = row->extra_percent;
    return least;
}

/* Those that extra work can get. */
static const enum verdict verdicts[] = {VERDICT_SLOWER, VERDICT_UNDECIDED, VERDICT_FASTER,
                                        VERDICT_SAME};

void calibration_print(const struct calibration *calibration, FILE *stream)
{
    struct columns *columns = columns_create(
        "truth\t>threshold\t>measured\t>slower\t>undecided\t>faster\t>same\t>seconds per case");
    for (int i = 0; i < CALIBRATION_TRUTHS && calibration->rows[i].cases; i++) {
        const struct calibration_row *row = &calibration->rows[i];
        columns_cell(columns, row->extra_percent ? "%d%% more work" : "same code",
                     row->extra_percent);
        columns_cell(columns, "%g%%", row->threshold);
        columns_cell(columns, "%+.2f%%", row->total_change / (double)row->cases);
        for (size_t v = 0; v < G_N_ELEMENTS(verdicts); v++)
            columns_cell(columns, "%zu", row->verdicts[verdicts[v]]);
        columns_cell(columns, "%.2f", row->total_seconds / (double)row->cases);
    }
    columns_print(columns, "", stream);
    fprintf(stream,
            "\nFalse alarms on the same code: %zu of %zu.\nWith --budget %g this machine detects ",
            false_alarms(calibration), calibration->rows[0].cases, calibration->rules.budget);
    if (resolved_percent(calibration))
        fprintf(stream, "a slowdown of %d%% in at least %g%% of cases.\n",
                resolved_percent(calibration), 100 * RESOLVED_FRACTION);
    else
        fputs("none of these slowdowns reliably: raise it, or choose smaller cases.\n", stream);
}

cJSON *calibration_json(const struct calibration *calibration)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", COMPARISON_FORMAT);
    cJSON_AddNumberToObject(json, "budget_seconds", calibration->rules.budget);
    cJSON_AddNumberToObject(json, "false_alarms", (double)false_alarms(calibration));
    if (resolved_percent(calibration))
        cJSON_AddNumberToObject(json, "resolved_percent", resolved_percent(calibration));
    cJSON *truths = cJSON_AddArrayToObject(json, "truths");
    for (int i = 0; i < CALIBRATION_TRUTHS && calibration->rows[i].cases; i++) {
        const struct calibration_row *row = &calibration->rows[i];
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(truths, entry);
        cJSON_AddNumberToObject(entry, "extra_percent", row->extra_percent);
        cJSON_AddNumberToObject(entry, "threshold_percent", row->threshold);
        cJSON_AddNumberToObject(entry, "change_percent", row->total_change / (double)row->cases);
        cJSON_AddNumberToObject(entry, "seconds", row->total_seconds / (double)row->cases);
        for (size_t v = 0; v < G_N_ELEMENTS(verdicts); v++)
            cJSON_AddNumberToObject(entry, verdict_names[verdicts[v]],
                                    (double)row->verdicts[verdicts[v]]);
    }
    return json;
}
