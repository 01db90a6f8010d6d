#include "harness/compare/formats.h"

#include <math.h>
#include <string.h>

#include "support/text.h"

/* JSON has no infinity, and tools such as jq take null for less than any number. */
#define NO_UPPER_BOUND 1e9

static const char *const outcome_names[] = {"pass", "undecided", "fail"};

/* A case in words, as every format for people shows it. */
struct row {
    const char *name, *times[SIDES], *change, *interval, *verdict, *reason;
};

static struct row row_of(const struct comparison *comparison, const struct compared_case *compared)
{
    struct interval change = compared->change;
    return (struct row){
        .name = text_visible(compared->keys.name),
        .times = {text_figure(compared->ns_per_vertex[BASE]),
                  text_figure(compared->ns_per_vertex[NEW])},
        .change = isfinite(change.centre) ? phrase("%+.2f%%", change.centre) : "",
        .interval =
            isfinite(change.high) ? phrase("%+.2f%% to %+.2f%%", change.low, change.high) : "",
        .verdict = phrase("%s%s", verdict_names[compared->verdict],
                          case_is_allowed(comparison, compared) ? " (allowed)" : ""),
        .reason = *compared->reason ? phrase(": %s", text_visible(compared->reason)) : "",
    };
}

static char *summary(const struct comparison *comparison)
{
    GString *text = g_string_new(outcome_names[comparison_outcome(comparison)]);
    text->str[0] = g_ascii_toupper(text->str[0]);
    const char *separator = ":";
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = comparison_count(comparison, verdict);
        if (count) {
            g_string_append_printf(text, "%s %zu %s", separator, count, verdict_names[verdict]);
            separator = ",";
        }
    }
    size_t allowed = 0;
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        allowed += case_is_allowed(comparison, compared);
    if (allowed)
        g_string_append_printf(text, "; %zu allowed", allowed);
    if (comparison->partial)
        g_string_append(text, "; interrupted before the other cases");
    return g_string_free(text, FALSE);
}

static char *method(const struct comparison *comparison)
{
    if (comparison->paired)
        return g_strdup_printf("Paired samples, threshold %g%%. The intervals hold together with "
                               "%g%% confidence.",
                               comparison->threshold, 100 * (1 - COMPARISON_ERROR_RATE));
    return g_strdup_printf("These runs are unpaired, so each interval is widened by a noise floor "
                           "of %g%%. Threshold %g%%.",
                           comparison->noise_floor, comparison->threshold);
}

char *comparison_table(const struct comparison *comparison)
{
    const struct compared_case *compared;
    int width = (int)strlen("case");
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        width = MAX(width, (int)strlen(compared->keys.name));

    GString *text = g_string_new(NULL);
    for (int side = BASE; side < SIDES; side++)
        g_string_append_printf(text, "%-4s  %s\n", side_names[side],
                               text_visible(comparison->labels[side]));
#define COLUMNS "%-*s  %9s  %9s  %8s  %20s  %s"
    g_string_append_printf(text, "\n" COLUMNS "\n", width, "case", "BASE ns/v", "NEW ns/v",
                           "change", "interval", "verdict");
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        struct row row = row_of(comparison, compared);
        int extra_bytes = (int)strlen(row.name) - (int)g_utf8_strlen(row.name, -1);
        g_string_append_printf(text, COLUMNS "%s\n", width + extra_bytes, row.name, row.times[BASE],
                               row.times[NEW], row.change, row.interval, row.verdict, row.reason);
    }
    g_autofree char *how = method(comparison), *total = summary(comparison);
    g_string_append_printf(text, "\n%s\n%s\n", how, total);
    return g_string_free(text, FALSE);
}

static cJSON *case_json(const struct comparison *comparison, const struct compared_case *compared)
{
    cJSON *json = cJSON_CreateObject();
    case_keys_to_json(&compared->keys, json);
    cJSON_AddStringToObject(json, "verdict", verdict_names[compared->verdict]);
    if (*compared->reason)
        cJSON_AddStringToObject(json, "reason", compared->reason);
    if (compared->verdict == VERDICT_SKIPPED)
        return json;
    struct interval change = compared->change;
    cJSON_AddBoolToObject(json, "allowed", case_is_allowed(comparison, compared));
    cJSON_AddNumberToObject(json, "change_percent", change.centre);
    cJSON_AddNumberToObject(json, "low_percent", change.low);
    cJSON_AddNumberToObject(json, "high_percent",
                            isinf(change.high) ? NO_UPPER_BOUND : change.high);
    cJSON_AddNumberToObject(json, "base_ns_per_vertex", compared->ns_per_vertex[BASE]);
    cJSON_AddNumberToObject(json, "new_ns_per_vertex", compared->ns_per_vertex[NEW]);
    if (comparison->paired) {
        cJSON_AddNumberToObject(json, "processes", (double)compared->processes);
        cJSON_AddNumberToObject(json, "seconds", compared->seconds);
    }
    return json;
}

char *comparison_json(const struct comparison *comparison)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", COMPARISON_FORMAT);
    cJSON_AddStringToObject(json, "base", comparison->labels[BASE]);
    cJSON_AddStringToObject(json, "new", comparison->labels[NEW]);
    cJSON_AddStringToObject(json, "outcome", outcome_names[comparison_outcome(comparison)]);
    cJSON_AddBoolToObject(json, "partial", comparison->partial);
    cJSON_AddBoolToObject(json, "paired", comparison->paired);
    cJSON_AddNumberToObject(json, "threshold_percent", comparison->threshold);
    if (comparison->paired)
        cJSON_AddNumberToObject(json, "budget_seconds", comparison->budget);
    else
        cJSON_AddNumberToObject(json, "noise_floor_percent", comparison->noise_floor);
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");
    cJSON *skipped = cJSON_AddArrayToObject(json, "skipped");
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        cJSON_AddItemToArray(compared->verdict == VERDICT_SKIPPED ? skipped : cases,
                             case_json(comparison, compared));
    char *printed = cJSON_Print(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    return g_utf8_make_valid(text, -1);
}

static void append_markdown_table(GString *text, const struct comparison *comparison, bool notable)
{
    g_string_append(text,
                    "| Case | BASE ns/vertex | NEW ns/vertex | Change | Interval | Verdict |\n"
                    "|---|--:|--:|--:|--:|---|\n");
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        if ((compared->verdict < VERDICT_SAME) != notable)
            continue;
        struct row row = row_of(comparison, compared);
        const char *bold = case_outcome(comparison, compared) == OUTCOME_FAIL ? "**" : "";
        g_string_append(text, "| ");
        append_markdown(text, row.name);
        g_string_append_printf(text, " | %s | %s | %s | %s | %s%s%s", row.times[BASE],
                               row.times[NEW], row.change, row.interval, bold, row.verdict, bold);
        append_markdown(text, row.reason);
        g_string_append(text, " |\n");
    }
}

char *comparison_markdown(const struct comparison *comparison)
{
    g_autofree char *how = method(comparison), *total = summary(comparison);
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "### %s\n\n- BASE: ", total);
    append_markdown(text, comparison->labels[BASE]);
    g_string_append(text, "\n- NEW: ");
    append_markdown(text, comparison->labels[NEW]);
    g_string_append_printf(text, "\n\n%s\n", how);
    size_t others =
        comparison_count(comparison, VERDICT_SAME) + comparison_count(comparison, VERDICT_SKIPPED);
    if (others < comparison->cases->len) {
        g_string_append_c(text, '\n');
        append_markdown_table(text, comparison, true);
    }
    if (others) {
        g_string_append_printf(text, "\n<details><summary>%zu same or skipped</summary>\n\n",
                               others);
        append_markdown_table(text, comparison, false);
        g_string_append(text, "\n</details>\n");
    }
    return g_string_free(text, FALSE);
}

/* The element of a JUnit test case that holds its verdict. */
enum element { ELEMENT_OUTPUT, ELEMENT_SKIPPED, ELEMENT_FAILURE, ELEMENT_COUNT };

static enum element append_test_case(GString *text, const struct comparison *comparison,
                                     const struct compared_case *compared)
{
    enum outcome outcome = case_outcome(comparison, compared);
    enum element element = outcome == OUTCOME_FAIL ? ELEMENT_FAILURE : ELEMENT_OUTPUT;
    if (outcome == OUTCOME_UNDECIDED || compared->verdict == VERDICT_SKIPPED)
        element = ELEMENT_SKIPPED;

    struct row row = row_of(comparison, compared);
    const char *message = *row.reason
                              ? phrase("%s%s", row.verdict, row.reason)
                              : phrase("%s: %s (%s)", row.verdict, row.change, row.interval);
    g_autofree char *opening =
        g_markup_printf_escaped("    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
                                text_visible(compared->keys.kernel), row.name, compared->seconds);
    g_autofree char *body =
        element == ELEMENT_FAILURE
            ? g_markup_printf_escaped("<failure type=\"%s\" message=\"%s\">%s</failure>",
                                      row.verdict, message, message)
        : element == ELEMENT_SKIPPED
            ? g_markup_printf_escaped("<skipped message=\"%s\"/>", message)
            : g_markup_printf_escaped("<system-out>%s</system-out>", message);
    g_string_append_printf(text, "%s\n      %s\n    </testcase>\n", opening, body);
    return element;
}

char *comparison_junit(const struct comparison *comparison)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    size_t counts[ELEMENT_COUNT] = {0};
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        counts[append_test_case(cases, comparison, compared)]++;
    g_autofree char *how = method(comparison), *total = summary(comparison);
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"skinlab compare\" tests=\"%u\" failures=\"%zu\" "
                           "errors=\"0\" skipped=\"%zu\">\n%s    <system-out>%s %s</system-out>\n"
                           "  </testsuite>\n</testsuites>\n",
                           comparison->cases->len, counts[ELEMENT_FAILURE], counts[ELEMENT_SKIPPED],
                           cases->str, how, total);
}
