#include "harness/compare/formats.h"

#include <math.h>

#include "support/columns.h"
#include "support/text.h"

const char *text_change(double percent)
{
    return isfinite(percent) ? phrase("%+.2f%%", percent) : "";
}

const char *text_interval(struct interval change)
{
    return isfinite(change.high) ? phrase("%+.2f%% to %+.2f%%", change.low, change.high) : "";
}

static const char *text_growth(double percent)
{
    return isfinite(percent) ? phrase("%+.0f%%", round(percent) + 0.0) : "";
}

struct case_words case_words(const struct compared_case *compared)
{
    const double *bytes = compared->bound_bytes;
    struct interval bind = compared->bind_change; /* which is mostly noise where bind is quick */
    return (struct case_words){
        .figures = {text_figure(compared->ns_per_vertex[BASE]),
                    text_figure(compared->ns_per_vertex[NEW]), text_change(compared->change.centre),
                    text_interval(compared->change),
                    compared->calls ? phrase("%zu", compared->calls) : "",
                    bind.low > 0 || bind.high < 0 ? text_growth(bind.centre) : "",
                    text_growth(100 * (bytes[NEW] / bytes[BASE] - 1)),
                    text_change(100 *
                                (compared->instructions[NEW] / compared->instructions[BASE] - 1))},
        .verdict =
            phrase("%s%s", verdict_names[compared->verdict], compared->allowed ? " (allowed)" : ""),
        .reason = *compared->reason ? phrase(": %s", text_visible(compared->reason)) : "",
    };
}

size_t comparison_figure_count(const struct comparison *comparison)
{
    return G_N_ELEMENTS((struct case_words){0}.figures) - !comparison->counted;
}

const char *comparison_summary(const struct comparison *comparison)
{
    g_autoptr(GString) text = g_string_new(outcome_names[comparison_outcome(comparison)]);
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
        allowed += compared->allowed;
    if (allowed)
        g_string_append_printf(text, "; %zu allowed", allowed);
    if (comparison->partial)
        g_string_append(text, comparison->paired ? "; interrupted before the other cases"
                                                 : "; a file is from an interrupted run");
    return g_intern_string(text->str);
}

const char *comparison_method(const struct comparison *comparison)
{
    if (comparison->paired)
        return phrase("Paired samples, threshold %g%%. The intervals hold together with "
                      "%g%% confidence.",
                      comparison->rules.threshold, 100 * (1 - COMPARISON_ERROR_RATE));
    return phrase("These runs are unpaired, so each interval is widened by a noise floor "
                  "of %g%%. Threshold %g%%.",
                  comparison->noise_floor, comparison->rules.threshold);
}

void comparison_print(const struct comparison *comparison, FILE *stream)
{
    struct columns *columns = columns_create(
        phrase("case\t>BASE ns/v\t>NEW ns/v\t>change\t>interval\t>calls\t>bind\t>bytes\t%sverdict",
               comparison->counted ? ">instructions\t" : ""));
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        struct case_words words = case_words(compared);
        columns_cell(columns, "%s", compared->keys.name);
        for (size_t figure = 0; figure < comparison_figure_count(comparison); figure++)
            columns_cell(columns, "%s", words.figures[figure]);
        columns_cell(columns, "%s%s", words.verdict, words.reason);
    }
    fprintf(stream, "BASE  %s\nNEW   %s\n\n", text_visible(comparison->labels[BASE]),
            text_visible(comparison->labels[NEW]));
    columns_print(columns, "", stream);
    fprintf(stream, "\n%s\n%s\n", comparison_method(comparison), comparison_summary(comparison));
}

static void append_markdown_table(GString *text, const struct comparison *comparison, bool notable)
{
    g_string_append_printf(
        text,
        "| Case | BASE ns/vertex | NEW ns/vertex | Change | Interval | Calls | Bind | "
        "Bytes | %sVerdict |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|%s---|\n",
        comparison->counted ? "Instructions | " : "", comparison->counted ? "--:|" : "");
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        if ((compared->verdict < VERDICT_SAME) != notable)
            continue;
        struct case_words words = case_words(compared);
        const char *bold = case_outcome(compared) == OUTCOME_FAIL ? "**" : "";
        g_string_append(text, "| ");
        append_markdown(text, compared->keys.name);
        for (size_t figure = 0; figure < comparison_figure_count(comparison); figure++)
            g_string_append_printf(text, " | %s", words.figures[figure]);
        g_string_append_printf(text, " | %s%s%s", bold, words.verdict, bold);
        append_markdown(text, words.reason);
        g_string_append(text, " |\n");
    }
}

char *comparison_markdown(const struct comparison *comparison)
{
    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "### %s\n\n- BASE: ", comparison_summary(comparison));
    append_markdown(text, comparison->labels[BASE]);
    g_string_append(text, "\n- NEW: ");
    append_markdown(text, comparison->labels[NEW]);
    g_string_append_printf(text, "\n\n%s\n", comparison_method(comparison));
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

static enum element append_test_case(GString *text, const struct compared_case *compared)
{
    enum outcome outcome = case_outcome(compared);
    enum element element = outcome == OUTCOME_FAIL ? ELEMENT_FAILURE : ELEMENT_OUTPUT;
    if (outcome == OUTCOME_UNDECIDED || compared->verdict == VERDICT_SKIPPED)
        element = ELEMENT_SKIPPED;

    struct case_words words = case_words(compared);
    const char *message =
        *words.reason ? phrase("%s%s", words.verdict, words.reason)
                      : phrase("%s: %s (%s)", words.verdict, text_change(compared->change.centre),
                               text_interval(compared->change));
    g_autofree char *opening = g_markup_printf_escaped(
        "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
        text_visible(compared->keys.kernel), text_visible(compared->keys.name), compared->seconds);
    g_autofree char *body =
        element == ELEMENT_FAILURE
            ? g_markup_printf_escaped("<failure type=\"%s\" message=\"%s\">%s</failure>",
                                      words.verdict, message, message)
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
        counts[append_test_case(cases, compared)]++;
    return g_strdup_printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                           "  <testsuite name=\"skinlab compare\" tests=\"%u\" failures=\"%zu\" "
                           "errors=\"0\" skipped=\"%zu\">\n%s    <system-out>%s %s</system-out>\n"
                           "  </testsuite>\n</testsuites>\n",
                           comparison->cases->len, counts[ELEMENT_FAILURE], counts[ELEMENT_SKIPPED],
                           cases->str, comparison_method(comparison),
                           comparison_summary(comparison));
}
