#include "harness/report/ratio_pages.h"

#include <math.h>

#include "harness/compare/formats.h"
#include "harness/track/tables.h"
#include "harness/track/trend.h"

#define MOST_CASE_PLOTS 16
#define MOST_TICKS 10
#define MOST_NAMED_STEPS 10
#define MOST_PLOTTED_CASES 60

#define BLUE 0x0072b2
#define RED 0xd55e00
#define GREEN 0x009e73
#define GREY 0x666666

/* gnuplot's numbers. */
enum marker { MARKER_PLUS = 1, MARKER_CROSS = 2, MARKER_RING = 6, MARKER_DISC = 7 };

static void plot_change(struct plot *plot, double position, struct interval change)
{
    bool bounded = isfinite(change.high);
    plot_point(plot, (struct point){position, change.centre, bounded ? change.low : change.centre,
                                    bounded ? change.high : change.centre});
}

/* Commits are placed by their position, so those that no job measured leave room. */
static double place(const struct history *history, int index)
{
    return history_commit(history, index)->position - history_commit(history, 0)->position;
}

/* Whether few steps are larger, so that this one gets a line of the legend. */
static bool is_named(const struct trend *trend, const struct level *step)
{
    int larger = 0;
    for (int i = 0; i < trend->count; i++)
        larger += level_is_step(&trend->levels[i]) &&
                  fabs(trend->levels[i].step.centre) > fabs(step->step.centre);
    return larger < MOST_NAMED_STEPS;
}

static void mark_steps(struct plot *plot, const struct history *history, const struct trend *trend)
{
    static const int markers[] = {9, 5, 13, 11, 15, 8, 4, 12, 10, 14};
    for (int i = 0, named = 0; i < trend->count; i++) {
        const struct level *level = &trend->levels[i];
        if (!level_is_step(level) || named == MOST_NAMED_STEPS || !is_named(trend, level))
            continue;
        const struct commit *commit = history_commit(history, i);
        bool exact = commit->position == history_commit(history, level->previous)->position + 1;
        g_autofree char *words =
            g_utf8_substring(text_visible(commit->subject), 0,
                             MIN(22, g_utf8_strlen(text_visible(commit->subject), -1)));
        plot_series(plot,
                    phrase("%+.1f%% %s %.7s %s%s", level->step.centre, exact ? "at" : "by",
                           commit->hash, words,
                           g_str_equal(words, text_visible(commit->subject)) ? "" : "…"),
                    (struct look){level->step.centre > 0 ? RED : GREEN, markers[named++], 1});
        plot_change(plot, place(history, i), level->total);
    }
}

static void mark_commits(struct plot *plot, const struct history *history,
                         const struct trend *trend)
{
    const struct level *levels = trend->levels;
    plot_series(plot, "ratio from another CPU", (struct look){BLUE, MARKER_RING, 1});
    for (int i = 0; i < trend->count; i++)
        if (levels[i].other_cpu)
            plot_change(plot, place(history, i), levels[i].total);
    plot_series(plot, "instructions", (struct look){0x000000, MARKER_PLUS, 1});
    for (int i = 0; i < trend->count; i++) {
        double change = trend_instructions(trend, trend->first, i);
        plot_change(plot, place(history, i), (struct interval){change, change, change});
    }
    plot_series(plot, "unbuildable, wrong or missing", (struct look){GREY, MARKER_CROSS, 1});
    for (int i = 0; i < trend->count; i++) {
        if (levels[i].reading && !level_is_measured(&levels[i]))
            plot_change(plot, place(history, i),
                        levels[MAX(levels[i].previous, trend->first)].total);
        if (history_commit(history, i)->accepted)
            plot_guide(plot, (struct guide){"accepted", place(history, i), -INFINITY,
                                            place(history, i), INFINITY});
    }
}

static struct plot *timeline_plot(const struct history *history, const struct timeline *timeline,
                                  const struct trend *trend)
{
    struct plot *plot = plot_create(PLOT_HISTORY, "Time, commit by commit", timeline->keys.name);
    plot->position.label = "commit";
    plot->value.label = "change since the first commit, in % (more is slower)";
    plot->footnote =
        "The band is each commit's 95% interval. Every ratio is from a paired comparison.";
    /* Or a flat history's noise would fill the plot. */
    axis_widen(&plot->value, history->threshold);
    axis_widen(&plot->value, -history->threshold);
    double room = place(history, trend->count - 1) / MOST_TICKS, next = 0;
    for (int i = 0; i < trend->count; i++) {
        axis_widen(&plot->position, place(history, i));
        if (place(history, i) < next)
            continue;
        plot_tick(plot, (struct tick){.position = place(history, i),
                                      .label = phrase("%.7s", history_commit(history, i)->hash)});
        next = place(history, i) + room;
    }
    plot_series(plot, "time", (struct look){BLUE, MARKER_DISC, 1});
    for (int i = 0; i < trend->count; i++)
        plot_change(plot, place(history, i), trend->levels[i].total);
    mark_steps(plot, history, trend);
    mark_commits(plot, history, trend);
    return plot;
}

static void find_trend(struct document *document, const struct history *history,
                       const struct timeline *timeline, const struct trend *trend)
{
    if (trend->steps == 0 && judge_change(trend->total, history->threshold) > VERDICT_FASTER)
        return;
    const struct level *largest = NULL;
    for (const struct level *level = trend->levels; level < trend->levels + trend->count; level++)
        if (level_is_step(level) &&
            (!largest || fabs(level->step.centre) > fabs(largest->step.centre)))
            largest = level;
    const char *steps = "It has no step";
    if (largest) {
        int index = (int)(largest - trend->levels);
        steps =
            phrase("%s %s at %s, \"%s\". Without %s, the drift is %s",
                   trend->steps > 1 ? phrase("The largest of its %zu steps is", trend->steps)
                                    : "It has a step of",
                   text_change(largest->step.centre), step_place(history, largest->previous, index),
                   text_clipped(history_commit(history, index)->subject, 100),
                   trend->steps > 1 ? "them" : "it", text_change(trend->drift.centre));
    }
    if (isfinite(trend->total.high))
        document_finding(document, "The time of %s changed by %s (%s). %s.", timeline->keys.name,
                         text_change(trend->total.centre), text_interval(trend->total), steps);
}

/* A case's name is one long word, which would push the figures off the page. */
static const char *breakable(const char *name)
{
    g_autoptr(GString) text = g_string_new(name);
    g_string_replace(text, ",", ", ", 0);
    return g_intern_string(text->str);
}

static void add_table(struct document *document, const struct history_table *given)
{
    g_auto(GStrv) headings = g_strsplit(given->headings, "\t", -1);
    struct table *table = table_create((const char *[]){NULL});
    for (char **heading = headings; *heading; heading++) {
        const char *word = *heading + (**heading == '>');
        table_add_heading(table, phrase("%c%s", g_ascii_toupper(*word), word + 1));
    }
    for (guint i = 0; i < given->cells->len; i++)
        table_text(table, i % g_strv_length(headings) ? given->cells->pdata[i]
                                                      : breakable(given->cells->pdata[i]));
    document_table(document, table);
}

static struct table *commit_table(const struct history *history, const struct trend *trend)
{
    struct table *table = TABLE("Commit", "Date", "Subject", "Since the first", "Interval",
                                "Instructions per vertex", "Status", "CPU");
    for (int i = 0; i < trend->count; i++) {
        const struct level *level = &trend->levels[i];
        const struct commit *commit = history_commit(history, i);
        if (!level->reading)
            continue;
        table_text(table, phrase("%.10s", commit->hash));
        table_text(table, phrase("%.10s", commit->date));
        table_text(table, text_clipped(commit->subject, 100));
        table_number(table, level->total.centre, text_change);
        table_text(table, text_interval(level->total));
        table_number(table, level->reading->instructions, text_figure);
        table_text(table,
                   commit->accepted ? "accepted" : commit_status_names[level->reading->status]);
        table_text(table, level->reading->anchor.cpu);
    }
    return table;
}

struct ranked {
    const struct timeline *timeline;
    struct trend trend;
};

/* The cases that changed most come first. */
static int by_change(const void *a, const void *b)
{
    double first = fmax(0, fabs(((const struct ranked *)a)->trend.total.centre)),
           second = fmax(0, fabs(((const struct ranked *)b)->trend.total.centre));
    return (first < second) - (first > second);
}

static void add_timelines(struct document *document, const struct history *history)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct ranked));
    for (guint i = 0; i < history->timelines->len; i++) {
        const struct timeline *timeline = history->timelines->pdata[i];
        g_array_append_vals(all, &(struct ranked){timeline, trend_of(history, timeline)}, 1);
    }
    g_array_sort(all, by_change);
    for (guint i = 0; i < all->len; i++) {
        struct ranked *ranked = &g_array_index(all, struct ranked, i);
        if (i < MOST_CASE_PLOTS && ranked->trend.first >= 0) {
            document_section(document, ranked->timeline->keys.kernel);
            find_trend(document, history, ranked->timeline, &ranked->trend);
            document_plot(document, "history",
                          timeline_plot(history, ranked->timeline, &ranked->trend));
            document_fold(document, phrase("Every commit of %s", ranked->timeline->keys.name));
            document_table(document, commit_table(history, &ranked->trend));
        }
        trend_clear(&ranked->trend);
    }
}

static bool write_history(struct document *document, const struct history *history,
                          struct error *error)
{
    struct history_tables all = history_tables(history, (int)history->commits->len - 1);
    for (int i = 0; i < HISTORY_TABLES; i++) {
        document_section(document, all.tables[i].title);
        if (i == TABLE_CASES)
            document_finding(document, "%s", all.summary);
        if (i == TABLE_CASES && all.cpu_note)
            document_warning(document, "%s", all.cpu_note);
        add_table(document, &all.tables[i]);
    }
    history_tables_clear(&all);
    add_timelines(document, history);
    document_section(document, "How to read this");
    document_note(
        document,
        phrase("A positive change is slower. The total is the change from the first commit to "
               "the last. A step is a change of more than %g%% from one measured commit to the "
               "next, and the drift is the total without the steps.",
               history->threshold));
    if (history->timelines->len > MOST_CASE_PLOTS)
        document_note(document,
                      phrase("The %d cases that changed most are drawn. skinlab export lists "
                             "every case at every commit.",
                             MOST_CASE_PLOTS));
    return document_write(document, "Skinning over the commits", all.span, error);
}

static struct plot *comparison_plot(const struct comparison *comparison)
{
    static const struct {
        enum verdict verdict;
        unsigned colour;
    } series[] = {{VERDICT_SLOWER, RED},
                  {VERDICT_LARGER, 0xcc79a7},
                  {VERDICT_UNDECIDED, GREY},
                  {VERDICT_FASTER, GREEN},
                  {VERDICT_SAME, BLUE}};
    struct plot *plot =
        plot_create(PLOT_CHANGES, "NEW against BASE", comparison_summary(comparison));
    plot->value.label = "change in time, in % (more is slower)";
    plot->footnote = "Bars are intervals. The grey lines are the threshold.";
    for (int sign = -1; sign <= 1; sign += 2) {
        double edge = sign * comparison->rules.threshold;
        axis_widen(&plot->value, edge);
        plot_guide(plot, (struct guide){"", -INFINITY, edge, INFINITY, edge});
    }
    for (size_t s = 0; s < G_N_ELEMENTS(series); s++) {
        plot_series(plot, verdict_names[series[s].verdict],
                    (struct look){series[s].colour, MARKER_DISC, 1});
        const struct compared_case *compared;
        for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
            if (compared->verdict != series[s].verdict || plot->ticks->len == MOST_PLOTTED_CASES)
                continue;
            plot_change(plot, plot->ticks->len, compared->change);
            plot_tick(plot,
                      (struct tick){.position = plot->ticks->len, .label = compared->keys.name});
        }
    }
    axis_widen(&plot->position, -0.5); /* so that the guides cross every row */
    axis_widen(&plot->position, plot->ticks->len - 0.5);
    return plot;
}

static bool write_comparison(struct document *document, const struct comparison *comparison,
                             struct error *error)
{
    struct table *table = TABLE("Case", "BASE ns/vertex", "NEW ns/vertex", "Change", "Interval",
                                "Calls", "Bind", "Bytes");
    if (comparison->counted)
        table_add_heading(table, "Instructions");
    table_add_heading(table, "Verdict");
    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++) {
        struct case_words words = case_words(compared);
        table_kernel(table, compared->keys.kernel, breakable(compared->keys.name));
        for (size_t figure = 0; figure < comparison_figure_count(comparison); figure++)
            table_text(table, words.figures[figure]);
        table_text(table, phrase("%s%s", words.verdict, words.reason));
    }
    document_section(document, "Cases");
    document_finding(document, "%s.", comparison_summary(comparison));
    document_plot(document, "comparison", comparison_plot(comparison));
    document_note(document, comparison_method(comparison));
    document_table(document, table);
    return document_write(
        document, "Skinning, before and after",
        phrase("BASE: %s. NEW: %s", comparison->labels[BASE], comparison->labels[NEW]), error);
}

bool ratio_page_write(struct document *document, const struct ratios *ratios, struct error *error)
{
    return ratios->history ? write_history(document, ratios->history, error)
                           : write_comparison(document, &ratios->comparison, error);
}
