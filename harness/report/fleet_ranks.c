/* Machines ranked per core, per whole machine and per price, and hosts that share a label. */
#include <math.h>

#include "harness/report/fleet.h"
#include "harness/report/sections.h"

struct league {
    const char *name, *title, *unit;
    bool priced;
};

static const struct league per_core = {"per-core", "Per core", "million vertices a second", false};
static const struct league per_machine = {"per-machine", "Per whole machine",
                                          "million vertices a second", false};
static const struct league per_price = {"per-price", "Per price",
                                        "trillion vertices for one unit of money", true};

static double price_of(const struct entrant *entrant)
{
    return info_number(entrant->machine->results, "survey.price_per_hour");
}

static struct point score(const struct league *league, const struct entrant *entrant, guint row)
{
    return timing_rate(entrant->best, row, league->priced ? 3.6 / price_of(entrant) : 1000);
}

static int by_value_for_money(const void *a, const void *b)
{
    return compare_numbers(score(&per_price, b, 0).value, score(&per_price, a, 0).value);
}

/* A price is a handicap on the time. */
static bool clearly_ahead(const struct league *league, const struct entrant *a,
                          const struct entrant *b)
{
    struct result_case handicapped = *a->best;
    if (league->priced)
        handicapped.drift *= price_of(b) / price_of(a);
    return timing_beats(&handicapped, b->best, SEPARATE_FLOOR);
}

/* Machines that are not shown to differ share a place. */
static guint place_of(const struct league *league, const GArray *heat, guint index)
{
    guint place = 1;
    for (guint i = 0; i < index; i++)
        place += clearly_ahead(league, entrant_at(heat, i), entrant_at(heat, index));
    return place;
}

static void find_leader(struct document *document, const struct league *league, const GArray *heat,
                        const char *job)
{
    const struct entrant *best = entrant_at(heat, 0), *worst = entrant_at(heat, heat->len - 1);
    g_autoptr(GPtrArray) ties = g_ptr_array_new();
    for (guint i = 1; i < heat->len; i++)
        if (!clearly_ahead(league, best, entrant_at(heat, i)))
            g_ptr_array_add(ties, (void *)entrant_at(heat, i)->machine->name);
    double lead = score(league, best, 0).value;
    document_finding(document, "%s %s of %u, with %s %s on %s%s.%s", best->machine->name,
                     ties->len ? "has the best median" : "comes first", heat->len,
                     text_figure(lead), league->unit, job,
                     clearly_ahead(league, best, worst)
                         ? phrase(": %s as much as the last, %s",
                                  text_ratio(lead / score(league, worst, 0).value),
                                  worst->machine->name)
                         : "",
                     ties->len ? phrase(" Within noise of it: %s.", text_list(ties)) : "");
}

static void draw(struct document *document, const struct league *league, const GArray *heat,
                 const char *job)
{
    struct plot *plot = plot_create(PLOT_BARS, phrase("%s, with the fastest kernel", league->title),
                                    phrase("%s%s", job, fleet_rows_note(heat->len)));
    plot->value.label = league->unit;
    plot->footnote = ERROR_BARS;
    plot->note_headings[0] = "rank";
    plot->note_headings[1] = "workers";
    plot->note_headings[2] = "kernel";
    for (guint row = 0; row < MIN(heat->len, MOST_MACHINE_ROWS); row++) {
        guint rank = fleet_row(row, heat->len);
        const struct entrant *entrant = entrant_at(heat, rank);
        const struct case_keys *keys = &entrant->best->keys;
        bool marked = entrant->best->separate_pass;
        plot_kernel(plot, keys->kernel, keys->kernel, marked);
        plot_point(plot, score(league, entrant, row));
        plot_tick(plot,
                  (struct tick){
                      row,
                      entrant->machine->name,
                      {text_whole(place_of(league, heat, rank)), phrase("%zu", keys->workers),
                       phrase("%s%s", text_clipped(keys->kernel, 20), marked ? PASS_MARK : "")}});
    }
    document_plot(document, league->name, plot);
}

static void show(struct document *document, const struct league *league, const GArray *heat,
                 const GPtrArray *machines)
{
    if (heat->len < 2)
        return;
    const struct result_case *sample = entrant_at(heat, 0)->best;
    document_section(document, league->title);
    find_leader(document, league, heat, case_brief(sample, SETTING_THREADS | SETTING(pin)));
    draw(document, league, heat, case_about(sample, SETTING_THREADS | SETTING(pin)));

    struct table *table = TABLE("Rank", "Machine", "Kernel", "Workers", league->unit, "Spread");
    if (league->priced)
        table_add_heading(table, "Price an hour");
    g_autoptr(GHashTable) ranked = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < heat->len; i++) {
        const struct entrant *entrant = entrant_at(heat, i);
        const struct result_case *best = entrant->best;
        g_hash_table_add(ranked, (void *)entrant->machine);
        table_number(table, place_of(league, heat, i), text_whole);
        table_text(table, entrant->machine->name);
        table_kernel(table, best->keys.kernel, NULL);
        table_number(table, (double)best->keys.workers, text_whole);
        table_number(table, score(league, entrant, 0).value, text_figure);
        table_number(table, timing_spread(best), text_percent);
        if (league->priced)
            table_number(table, price_of(entrant), text_figure);
    }
    document_table(document, table);

    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    for (guint i = 0; i < machines->len; i++)
        if (!g_hash_table_contains(ranked, machines->pdata[i]))
            g_ptr_array_add(absent, (void *)((struct machine *)machines->pdata[i])->name);
    if (absent->len)
        document_finding(document, "That leaves out %s, for want of %sthat case on the same data.",
                         text_list(absent), league->priced ? "a price, or of " : "");
}

static bool alike(const struct entrant *a, const struct entrant *b)
{
    const struct results *ours = a->machine->results, *theirs = b->machine->results;
    return info_text(ours, "machine.cpu.model") == info_text(theirs, "machine.cpu.model") &&
           info_text(ours, "machine.cpu.generation") == info_text(theirs, "machine.cpu.generation");
}

/* The heat is in order of speed, so a label's first and last hosts are its extremes. */
static void show_hosts(struct document *document, const GArray *heat)
{
    struct table *table = TABLE("Label", "Hosts", "Fastest host", "ns/vertex", "Slowest host",
                                "ns/vertex", "Gap", "Beyond noise", "CPUs");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const char *widest = NULL;
    double most = -1;
    for (guint i = 0; i < heat->len; i++) {
        const struct entrant *first = entrant_at(heat, i), *last = first;
        if (!g_hash_table_add(seen, (void *)first->machine->label))
            continue;
        guint hosts = 0;
        bool same_cpu = true;
        for (guint j = i; j < heat->len; j++) {
            if (entrant_at(heat, j)->machine->label == first->machine->label) {
                last = entrant_at(heat, j);
                hosts++;
                same_cpu &= alike(first, last);
            }
        }
        if (hosts < 2)
            continue;
        double gap = timing_speedup(first->best, last->best) - 1;
        bool clear = clearly_ahead(&per_core, first, last);
        table_text(table, first->machine->label);
        table_number(table, hosts, text_whole);
        table_text(table, first->machine->name);
        table_number(table, first->best->ns_per_vertex, text_figure);
        table_text(table, last->machine->name);
        table_number(table, last->best->ns_per_vertex, text_figure);
        table_number(table, gap, text_percent);
        table_text(table, clear ? "yes" : "no");
        table_text(table, same_cpu ? "alike" : "unlike");
        if (gap > most)
            widest = phrase("among the %u labelled %s: the slowest takes %s longer than the "
                            "fastest%s%s",
                            hosts, first->machine->label, text_percent(gap),
                            clear ? "" : ", which is within noise",
                            same_cpu ? "" : ", and their CPUs differ");
        most = fmax(most, gap);
    }
    document_section(document, "Hosts with one label");
    if (widest)
        document_finding(document, "The gap is widest %s.", widest);
    document_table(document, table);
}

void section_machine_ranks(struct document *document, const GPtrArray *machines)
{
    g_autoptr(GPtrArray) singles = fleet_heats(machines, ONE_CORE);
    g_autoptr(GPtrArray) wholes = fleet_heats(machines, ALL_CORES);
    const GArray *single = singles->len ? singles->pdata[0] : NULL;
    const GArray *whole = wholes->len ? wholes->pdata[0] : NULL;
    document_section(document, per_core.title);
    if (single && single->len > 1)
        show(document, &per_core, single, machines);
    else
        document_finding(document, "No two machines ran one case on one thread with the same "
                                   "data, so they are not ranked per core.");
    if (whole && whole->len > 1) {
        show(document, &per_machine, whole, machines);
        g_autoptr(GArray) priced = g_array_new(false, false, sizeof(struct entrant));
        for (guint i = 0; i < whole->len; i++)
            if (price_of(entrant_at(whole, i)) > 0)
                g_array_append_vals(priced, entrant_at(whole, i), 1);
        g_array_sort(priced, by_value_for_money);
        show(document, &per_price, priced, machines);
    } else {
        document_finding(document, "Whole machines are not ranked: that needs one case that two "
                                   "of them ran with --threads max.");
    }
    if (single)
        show_hosts(document, single);
}
