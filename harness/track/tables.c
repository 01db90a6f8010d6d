#include "harness/track/tables.h"

#include <math.h>

#include "harness/compare/formats.h"
#include "harness/track/trend.h"
#include "support/columns.h"
#include "support/text.h"

#define LONGEST_SUBJECT 72

#define ADD_ROW(table, ...) add_cells(table, (const char *[]){__VA_ARGS__, NULL})

static void add_cells(struct history_table *table, const char *const *cells)
{
    for (; *cells; cells++)
        g_ptr_array_add(table->cells, (void *)*cells);
}

const char *step_place(const struct history *history, int previous, int commit)
{
    const struct commit *from = history_commit(history, previous),
                        *to = history_commit(history, commit);
    int count = to->position - from->position;
    return count == 1 ? phrase("%.10s", to->hash)
                      : phrase("%.10s..%.10s (%d commits)", from->hash, to->hash, count);
}

static void add_case(struct history_table *table, const struct timeline *timeline,
                     const struct trend *trend, int end)
{
    struct standing standing = trend_standing(trend, end);
    bool other_cpu = false;
    for (int i = 0; i < trend->count; i++)
        other_cpu |= trend->levels[i].other_cpu;
    const char *reason = *standing.link.reason ? phrase(": %s", standing.link.reason) : "";
    ADD_ROW(table, timeline->keys.name,
            phrase("%s%s", text_change(trend->total.centre), other_cpu ? "*" : ""),
            text_interval(trend->total),
            text_change(trend_instructions(trend, trend->first, trend->last)),
            phrase("%zu", trend->steps), text_change(trend->drift.centre),
            text_change(standing.accepted ? 0 : standing.link.change.centre),
            standing.accepted ? "accepted"
                              : phrase("%s%s", verdict_names[standing.link.verdict], reason));
}

static void add_steps(struct history_table *table, const struct history *history,
                      const struct timeline *timeline, const struct trend *trend)
{
    for (int i = 0; i < trend->count; i++) {
        const struct level *level = &trend->levels[i];
        bool paired_in_vain = level->step_verdict == VERDICT_UNDECIDED && level->step_is_paired;
        if (level_is_step(level) || paired_in_vain)
            ADD_ROW(table, timeline->keys.name, step_place(history, level->previous, i),
                    phrase("%s%s", text_change(level->step.centre), level->other_cpu ? "*" : ""),
                    text_interval(level->step),
                    text_change(trend_instructions(trend, level->previous, i)),
                    verdict_names[level->step_verdict],
                    text_clipped(history_commit(history, i)->subject, LONGEST_SUBJECT));
    }
}

/* A row for each stretch of commits that one fault spoils, however many cases it has. */
static void add_gaps(struct history_table *table, const struct history *history,
                     const struct timeline *timeline, const struct trend *trend, GHashTable *shown)
{
    for (int first = 0, last; first < trend->count; first = last + 1) {
        const struct reading *reading = trend->levels[last = first].reading;
        if (trend->levels[first].bridged)
            ADD_ROW(table, timeline->keys.name,
                    phrase("%.10s", history_commit(history, first)->hash), "accepted",
                    text_clipped(history_commit(history, first)->subject, LONGEST_SUBJECT),
                    phrase("the total counts it as no change, since %s", reading->anchor.reason));
        if (!reading || reading->status == COMMIT_MEASURED)
            continue;
        while (trend->levels[last + 1].reading &&
               trend->levels[last + 1].reading->status == reading->status)
            last++;
        const struct commit *commit = history_commit(history, first);
        const char *name =
            reading->status == COMMIT_UNBUILDABLE ? "every case" : timeline->keys.name;
        const char *place = last > first ? phrase("%.10s and %d more", commit->hash, last - first)
                                         : phrase("%.10s", commit->hash);
        if (g_hash_table_add(shown, (void *)phrase("%s %s", name, place)))
            ADD_ROW(table, name, place, commit_status_names[reading->status],
                    text_clipped(commit->subject, LONGEST_SUBJECT), reading->anchor.reason);
    }
}

static const char *cpu_note(const struct history *history)
{
    g_autoptr(GPtrArray) cpus = g_ptr_array_new();
    for (guint t = 0; t < history->timelines->len; t++) {
        for (int i = 0; i < (int)history->commits->len; i++) {
            const struct reading *reading =
                timeline_find(history->timelines->pdata[t], history_commit(history, i)->hash);
            if (reading && reading->status == COMMIT_MEASURED &&
                !g_ptr_array_find(cpus, reading->anchor.cpu, NULL))
                g_ptr_array_add(cpus, (void *)reading->anchor.cpu);
        }
    }
    return cpus->len < 2
               ? NULL
               : phrase("* has a ratio from another CPU than the first commit's. The CPUs are %s.",
                        text_list(cpus));
}

static const char *summary(const struct history *history, int end)
{
    static const char *const words[] = {
        [OUTCOME_PASS] = "Pass: no case is slower",
        [OUTCOME_UNDECIDED] = "Undecided: not every case is known to be as fast",
        [OUTCOME_FAIL] = "Fail: a case is slower, larger, wrong or missing"};
    return phrase(
        "%s at %.10s, against the last accepted commit or else the first. Threshold %g%%.%s",
        words[history_outcome(history, end)], history_commit(history, end)->hash,
        history->threshold,
        history->partial ? " The run was interrupted: the same command goes on with it." : "");
}

struct history_tables history_tables(const struct history *history, int end)
{
    const struct commit *first = history_commit(history, 0),
                        *last = history_commit(history, (int)history->commits->len - 1);
    struct history_tables all = {
        .tables =
            {{"Cases",
              "case\t>total\t>interval\t>instructions\t>steps\t>drift\t>since accepted\tverdict",
              g_ptr_array_new()},
             {"Steps", "case\tcommit\t>change\t>interval\t>instructions\tverdict\tsubject",
              g_ptr_array_new()},
             {"Not measured", "case\tcommit\tstatus\tsubject\treason", g_ptr_array_new()}},
        .span = phrase("%s, from %.10s (%.10s) to %.10s (%.10s)",
                       text_plural(history->commits->len, "commit"), first->hash, first->date,
                       last->hash, last->date),
        .summary = summary(history, end),
        .cpu_note = cpu_note(history),
    };
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < history->timelines->len; i++) {
        const struct timeline *timeline = history->timelines->pdata[i];
        g_auto(Trend) trend = trend_of(history, timeline);
        add_case(&all.tables[TABLE_CASES], timeline, &trend, end);
        add_steps(&all.tables[TABLE_STEPS], history, timeline, &trend);
        add_gaps(&all.tables[TABLE_GAPS], history, timeline, &trend, shown);
    }
    return all;
}

void history_tables_clear(struct history_tables *tables)
{
    for (int i = 0; i < HISTORY_TABLES; i++)
        g_ptr_array_unref(tables->tables[i].cells);
}

void history_print(const struct history *history, int end, FILE *stream)
{
    struct history_tables all = history_tables(history, end);
    fprintf(stream, "%s\n", text_visible(all.span));
    for (const struct history_table *table = all.tables; table < all.tables + HISTORY_TABLES;
         table++) {
        struct columns *columns = columns_create(table->headings);
        for (guint i = 0; i < table->cells->len; i++)
            columns_cell(columns, "%s", (const char *)table->cells->pdata[i]);
        if (table->cells->len)
            fprintf(stream, "\n%s\n", table->title);
        columns_print(columns, "  ", stream);
    }
    if (all.cpu_note)
        fprintf(stream, "\n%s\n", text_visible(all.cpu_note));
    fprintf(stream, "\n%s\n", all.summary);
    history_tables_clear(&all);
}
