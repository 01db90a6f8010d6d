/* What the files lack: interrupted runs, skipped cases, and repetitions. */
#include <string.h>

#include "harness/report/sections.h"

static const char *reason_key(const struct result_case *result, unsigned with_reason)
{
    return phrase("%s\n%s\n%s", result->keys.kernel, status_names[result->status],
                  with_reason ? result->reason : "");
}

/* `owners` maps a case to the name of its machine, where there are several. */
static void show_skipped(struct document *document, const GPtrArray *skipped, GHashTable *owners)
{
    g_autoptr(GPtrArray) verdicts = cases_split(skipped, reason_key, false);
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    g_autoptr(GPtrArray) declines = g_ptr_array_new();
    for (guint i = 0; i < verdicts->len; i++) {
        const GPtrArray *cases = verdicts->pdata[i];
        const struct result_case *first = cases->pdata[0];
        const char *count = text_plural(cases->len, "case"), *kernel = first->keys.kernel;
        if (first->status == STATUS_DECLINED)
            text_add(declines, "%s (%s)", kernel, count);
        else
            text_add(faults, "%s (%s in %s)", kernel, status_names[first->status], count);
    }
    if (faults->len)
        document_warning(document, "Kernels that failed, and were not timed there: %s.",
                         text_list(faults));
    if (declines->len)
        document_finding(document, "Declined, and so not timed: %s.", text_list(declines));

    struct table *table = TABLE("Kernel", "Status", "Reason", "Cases", "First case");
    if (owners)
        table_add_heading(table, "Its machine");
    g_autoptr(GPtrArray) reasons = cases_split(skipped, reason_key, true);
    for (guint i = 0; i < reasons->len; i++) {
        const GPtrArray *cases = reasons->pdata[i];
        const struct result_case *first = cases->pdata[0];
        table_kernel(table, first->keys.kernel, NULL);
        table_text(table, status_names[first->status]);
        table_text(table, first->reason);
        table_number(table, cases->len, text_whole);
        table_text(table, case_about(first, 0));
        if (owners)
            table_text(table, g_hash_table_lookup(owners, first));
    }
    document_table(document, table);
}

static bool has_few_repetitions(const GPtrArray *cases)
{
    for (guint i = 0; i < cases->len; i++)
        if (case_at(cases, i)->repetition_count < FEWEST_REPETITIONS)
            return true;
    return false;
}

static void warn_and_note(struct document *document, const char *text)
{
    document_warning(document, "%s", text);
    document_note(document, text);
}

void section_gaps(struct document *document, const GPtrArray *machines)
{
    g_autoptr(GPtrArray) partial = g_ptr_array_new();
    g_autoptr(GPtrArray) empty = g_ptr_array_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    bool few = false, surveyed = false;
    for (guint m = 0; m < machines->len; m++) {
        const struct machine *machine = machines->pdata[m];
        for (guint r = 0; r < machine->runs->len; r++) {
            const struct run *run = machine->runs->pdata[r];
            if (cJSON_IsTrue(results_info(run->results, "partial"))) {
                g_ptr_array_add(partial, (void *)text_list(run->files));
                surveyed |= results_info(run->results, "survey") != NULL;
            }
            if (run->results->cases->len == 0)
                g_ptr_array_add(empty, (void *)text_list(run->files));
            few |= has_few_repetitions(run->results->cases);
        }
        for (guint i = 0; i < machine->results->skipped->len; i++) {
            g_ptr_array_add(skipped, machine->results->skipped->pdata[i]);
            g_hash_table_insert(owners, machine->results->skipped->pdata[i], (void *)machine->name);
        }
    }
    document_section(document, "Not measured");
    if (partial->len)
        warn_and_note(document, phrase("Partial results, from a run that did not finish: %s. "
                                       "%s.",
                                       text_list(partial),
                                       surveyed ? "skinlab survey run DIR completes a survey"
                                                : "skinlab run --resume completes a file"));
    if (empty->len)
        warn_and_note(document, phrase("No case was measured in %s.", text_list(empty)));
    if (few)
        warn_and_note(document,
                      phrase("Some cases have fewer than %d repetitions, too few to measure their "
                             "noise. For those, any difference under %g× counts as within noise.",
                             FEWEST_REPETITIONS, UNTESTED_GAP));
    show_skipped(document, skipped, machines->len > 1 ? owners : NULL);
}
