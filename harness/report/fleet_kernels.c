/* Each kernel on each machine, and where their ranking differs. */
#include <math.h>

#include "harness/report/fleet.h"
#include "harness/report/sections.h"

#define MOST_REVERSALS 200

/* The kernels that any machine of the heat ran, in order. */
static GPtrArray *kernels_of(const GArray *heat)
{
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    for (guint i = 0; i < heat->len; i++)
        g_ptr_array_add(contests, (void *)entrant_at(heat, i)->contest);
    return contests_kernels(contests);
}

static void show_times(struct document *document, const GArray *heat)
{
    struct plot *plot = plot_create(
        PLOT_DOTS, "Each kernel on each machine",
        phrase("%s%s", case_about(entrant_at(heat, 0)->best, 0), fleet_rows_note(heat->len)));
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint row = 0; row < MIN(heat->len, MOST_MACHINE_ROWS); row++) {
        const struct entrant *entrant = entrant_at(heat, fleet_row(row, heat->len));
        g_ptr_array_add(rows, (void *)entrant->contest);
        plot_tick(plot, (struct tick){.position = row, .label = entrant->machine->name});
    }
    plot_contests(plot, rows, rows->len);
    document_plot(document, "machines", plot);

    g_autoptr(GPtrArray) kernels = kernels_of(heat);
    struct table *table = TABLE("ns/vertex");
    for (guint k = 0; k < kernels->len; k++)
        table_add_heading(table, kernels->pdata[k]);
    for (guint i = 0; i < heat->len; i++) {
        table_text(table, entrant_at(heat, i)->machine->name);
        for (guint k = 0; k < kernels->len; k++) {
            const struct result_case *result =
                contest_find(entrant_at(heat, i)->contest, kernels->pdata[k]);
            table_number(table, result ? result->ns_per_vertex : NAN, text_figure);
        }
    }
    document_table(document, table);
}

/* Where one kernel beats another. */
struct side {
    const char *kernel;
    guint machines;
    double most;
    const char *where; /* it leads the most */
};

/* Two kernels that each beat the other somewhere. The first does so more often. */
struct reversal {
    const struct result_case *sample;
    struct side sides[2];
};

static void count_win(struct side *side, const struct result_case *own,
                      const struct result_case *other, const char *machine)
{
    if (timing_speedup(own, other) <= 1 || !timing_beats(own, other, INTERLEAVED_FLOOR))
        return;
    side->machines++;
    if (timing_speedup(own, other) > side->most) {
        side->most = timing_speedup(own, other);
        side->where = machine;
    }
}

static void add_reversals(GArray *reversals, const GArray *heat)
{
    g_autoptr(GPtrArray) kernels = kernels_of(heat);
    g_ptr_array_remove(kernels, (void *)g_intern_static_string("threaded"));
    guint count = kernels->len;
    g_autofree struct side *wins = g_new0(struct side, (size_t)count * count);
    g_autofree const struct result_case **cases = g_new(const struct result_case *, count);
    for (guint i = 0; i < heat->len; i++) {
        const struct entrant *entrant = entrant_at(heat, i);
        for (guint k = 0; k < count; k++)
            cases[k] = contest_find(entrant->contest, kernels->pdata[k]);
        for (guint a = 0; a < count; a++)
            for (guint b = 0; b < count; b++)
                if (cases[a] && cases[b])
                    count_win(&wins[a * count + b], cases[a], cases[b], entrant->machine->name);
    }
    for (guint a = 0; a < count; a++) {
        for (guint b = 0; b < a; b++) {
            struct side ours = wins[a * count + b], theirs = wins[b * count + a];
            ours.kernel = kernels->pdata[a];
            theirs.kernel = kernels->pdata[b];
            bool usual = ours.machines >= theirs.machines;
            struct reversal reversal = {entrant_at(heat, 0)->best,
                                        {usual ? ours : theirs, usual ? theirs : ours}};
            if (ours.machines && theirs.machines)
                g_array_append_val(reversals, reversal);
        }
    }
}

/* A reversal is as strong as its weaker side. */
static int by_strength(const void *a, const void *b)
{
    const struct reversal *first = a, *second = b;
    return compare_numbers(fmin(second->sides[0].most, second->sides[1].most),
                           fmin(first->sides[0].most, first->sides[1].most));
}

static const char *side_text(const struct side *side)
{
    return phrase("%s leads on %s, by up to %s on %s", side->kernel,
                  text_plural(side->machines, "machine"), text_ratio(side->most), side->where);
}

static void show_reversals(struct document *document, const GPtrArray *heats)
{
    g_autoptr(GArray) reversals = g_array_new(false, false, sizeof(struct reversal));
    guint shared = 0, differing = 0;
    for (guint i = 0; i < heats->len && ((GArray *)heats->pdata[i])->len > 1; i++) {
        guint before = reversals->len;
        add_reversals(reversals, heats->pdata[i]);
        shared++;
        differing += reversals->len > before;
    }
    if (reversals->len == 0) {
        document_finding(document,
                         "The ranking of kernels does not differ beyond noise between "
                         "the machines, in the %s they share.",
                         text_plural(shared, "comparison"));
        return;
    }
    g_array_sort(reversals, by_strength);
    const struct reversal *all = (const struct reversal *)reversals->data;
    document_section(document, "Where the ranking differs");
    document_finding(document,
                     "The ranking of kernels differs between machines in %u of %s. It differs "
                     "most on %s: %s, but %s.",
                     differing, text_plural(shared, "comparison"), case_brief(all->sample, 0),
                     side_text(&all->sides[0]), side_text(&all->sides[1]));
    struct table *table = TABLE("Case", "Mostly ahead", "Machines", "By up to", "On",
                                "Elsewhere ahead", "Machines", "By up to", "On");
    for (guint i = 0; i < MIN(reversals->len, MOST_REVERSALS); i++) {
        table_text(table, case_about(all[i].sample, 0));
        for (const struct side *side = all[i].sides; side < all[i].sides + 2; side++) {
            table_kernel(table, side->kernel, NULL);
            table_number(table, side->machines, text_whole);
            table_number(table, side->most, text_ratio);
            table_text(table, side->where);
        }
    }
    document_note(document, phrase("Pairs of kernels that each beat the other on some machine: the "
                                   "strongest %zu of %u. Among very many pairs, a few small "
                                   "reversals arise by chance.",
                                   table_rows(table), reversals->len));
    document_table(document, table);
}

static void find_winners(struct document *document, const GArray *heat)
{
    g_autoptr(GPtrArray) bests = g_ptr_array_new();
    guint close = 0;
    for (guint i = 0; i < heat->len; i++) {
        g_autoptr(GPtrArray) ranking = contest_ranking(entrant_at(heat, i)->contest);
        if (ranking->len < 2)
            continue;
        if (ranking_has_winner(ranking))
            g_ptr_array_add(bests, ranking->pdata[0]);
        else
            close++;
    }
    g_autoptr(GPtrArray) winners = cases_by_kernel(bests);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint k = 0; k < winners->len; k++) {
        const GPtrArray *wins = winners->pdata[k];
        text_add(items, "%s on %s", case_at(wins, 0)->keys.kernel,
                 text_plural(wins->len, "machine"));
    }
    if (close)
        text_add(items, "not clear on %s", text_plural(close, "machine"));
    if (items->len)
        document_finding(document, "On %s, the fastest kernel is %s.",
                         case_brief(entrant_at(heat, 0)->best, 0), text_list(items));
}

void section_machine_kernels(struct document *document, const GPtrArray *machines)
{
    g_autoptr(GPtrArray) heats = fleet_heats(machines, ONE_CORE);
    if (heats->len == 0 || ((GArray *)heats->pdata[0])->len < 2)
        return;
    document_section(document, "Kernels on each machine");
    find_winners(document, heats->pdata[0]);
    show_times(document, heats->pdata[0]);
    show_reversals(document, heats);
}
