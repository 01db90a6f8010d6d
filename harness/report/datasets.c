/* Whether the ranking holds on other datasets and settings. */
#include <math.h>

#include "harness/report/sections.h"

#define MOST_ROWS 30

/* A row for each dataset with the ladder's settings, and one for a whole sweep of a spec. */
static GPtrArray *choose_rows(const GPtrArray *contests)
{
    const char *settings = case_about(case_at(contests->pdata[0], 0), SETTING_DATASET);
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < contests->len; i++) {
        const struct result_case *first = case_at(contests->pdata[i], 0);
        if (case_about(first, SETTING_DATASET) == settings &&
            g_hash_table_add(families,
                             (void *)case_about(first, SETTING_VERTICES | SETTING_INFLUENCES)))
            g_ptr_array_add(rows, contests->pdata[i]);
    }
    return rows;
}

/* A spec in full is long, so it is spelled out only to tell two rows apart. */
static const char *row_name(const GPtrArray *rows, guint index)
{
    const struct result_case *own = case_at(rows->pdata[index], 0);
    const unsigned settings = ~(SETTING_DATASET | SETTING_VERTICES);
    for (guint i = 0; i < MIN(rows->len, MOST_ROWS); i++)
        if (i != index &&
            case_brief(case_at(rows->pdata[i], 0), settings) == case_brief(own, settings))
            return own->keys.dataset;
    return case_brief(own, settings);
}

static void draw(struct document *document, const GPtrArray *rows)
{
    const GPtrArray *head = rows->pdata[0];
    guint shown = MIN(rows->len, MOST_ROWS);
    struct plot *plot =
        plot_create(PLOT_DOTS, "Each kernel on each dataset",
                    phrase("%s%u datasets%s", shown < rows->len ? phrase("%u of ", shown) : "",
                           rows->len, case_about(head->pdata[0], SETTING_DATASET)));
    for (guint i = 0; i < shown; i++)
        plot_tick(plot, (struct tick){.position = i, .label = row_name(rows, i)});
    plot_contests(plot, rows, shown);
    document_plot(document, "datasets", plot);
}

static struct table *winners(const GPtrArray *contests)
{
    struct table *table =
        TABLE("Case", "Fastest median", "ns/vertex", "Next", "Lead", "Beyond noise");
    for (guint i = 0; i < contests->len; i++) {
        g_autoptr(GPtrArray) ranking = contest_ranking(contests->pdata[i]);
        if (ranking->len < 2)
            continue;
        const struct result_case *best = ranking->pdata[0], *next = ranking->pdata[1];
        table_text(table, case_about(best, 0));
        table_kernel(table, best->keys.kernel, NULL);
        table_number(table, best->ns_per_vertex, text_figure);
        table_kernel(table, next->keys.kernel, NULL);
        table_number(table, timing_speedup(best, next), text_ratio);
        table_text(table, ranking_has_winner(ranking) ? "yes" : "no");
    }
    return table;
}

static void find_losses(struct document *document, const GPtrArray *contests)
{
    g_autoptr(GPtrArray) head = contest_ranking(contests->pdata[0]);
    const char *kernel = ranking_subject(head)->keys.kernel;
    guint entered = 0, lost = 0;
    double most = 0;
    const char *worst = "";
    for (guint i = 0; i < contests->len; i++) {
        g_autoptr(GPtrArray) ranking = contest_ranking(contests->pdata[i]);
        const struct result_case *own = contest_find(ranking, kernel), *best = ranking->pdata[0];
        if (!own || ranking->len < 2)
            continue;
        entered++;
        lost += ranking_place(ranking, own) > 1;
        if (timing_beats(best, own, INTERLEAVED_FLOOR) && timing_speedup(best, own) > most) {
            most = timing_speedup(best, own);
            worst = phrase(" It is furthest behind on %s, where %s is %s as fast.",
                           case_brief(own, 0), best->keys.kernel, text_ratio(most));
        }
    }
    if (entered > 1)
        document_finding(document,
                         "Over all datasets and settings, %s is the fastest or within noise of it "
                         "in %u of %u comparisons.%s",
                         kernel, entered - lost, entered, worst);
}

void section_datasets(struct document *document, const struct machine *machine)
{
    if (machine->contests->len < 2)
        return;
    document_section(document, "Other datasets");
    find_losses(document, machine->contests);
    g_autoptr(GPtrArray) rows = choose_rows(machine->contests);
    if (rows->len > 1)
        draw(document, rows);
    document_fold(document, "The fastest kernel in each comparison");
    document_table(document, winners(machine->contests));
}
