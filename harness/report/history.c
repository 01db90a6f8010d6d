/* Each case over the commits that one machine ran. */
#include <math.h>

#include "harness/report/sections.h"

/* As many commits as a plot has room to name. */
#define MOST_TICKS 16

/* A row for each case, in which a run that lacks it has NULL. */
struct history {
    const GPtrArray *runs;
    GPtrArray *rows;
    GHashTable *by_name;
    bool of_plugins;  /* a plugin was rebuilt, so skinlab's commit does not name a run */
    guint other_data; /* cases left out because their dataset has changed since */
};

static const struct results *results_at(const struct history *history, guint run)
{
    return ((const struct run *)history->runs->pdata[run])->results;
}

static const char *run_name(const struct history *history, guint run)
{
    if (history->of_plugins) {
        const char *file = ((const struct run *)history->runs->pdata[run])->files->pdata[0];
        return text_clipped(phrase("run %u (%s)", run + 1, file), 30);
    }
    return text_clipped(info_text(results_at(history, run), "commit"), 20);
}

/* From the latest run back, so that the latest hash of each dataset is the one that counts. */
static struct history history_create(const GPtrArray *runs)
{
    struct history history = {runs, g_ptr_array_new_with_free_func(g_free),
                              g_hash_table_new(NULL, NULL), false, 0};
    g_autoptr(GHashTable) hashes = g_hash_table_new(NULL, NULL);
    for (guint r = runs->len; r-- > 0;) {
        const struct results *results = results_at(&history, r);
        for (guint earlier = 0; earlier < r; earlier++)
            history.of_plugins |= !same_plugins(results_at(&history, earlier), results);
        for (guint i = 0; i < results->cases->len; i++) {
            const struct result_case *result = results->cases->pdata[i];
            const char *hash = dataset_hash(results, result);
            if (!g_hash_table_contains(hashes, result->keys.dataset))
                g_hash_table_insert(hashes, (void *)result->keys.dataset, (void *)hash);
            if (g_hash_table_lookup(hashes, result->keys.dataset) != hash) {
                history.other_data++;
                continue;
            }
            const struct result_case **row =
                g_hash_table_lookup(history.by_name, result->keys.name);
            if (!row) {
                g_ptr_array_add(history.rows, row = g_new0(const struct result_case *, runs->len));
                g_hash_table_insert(history.by_name, (void *)result->keys.name, row);
            }
            row[r] = result;
        }
    }
    return history;
}

struct step {
    double ratio; /* of the times; 1 for no step */
    guint run;
    const struct result_case *result;
};

static struct step larger(struct step a, struct step b)
{
    return fabs(log(b.ratio)) > fabs(log(a.ratio)) ? b : a;
}

/* The largest change beyond noise from one run of the case to its next. */
static struct step largest_step(const struct result_case *const *row, guint runs)
{
    struct step largest = {.ratio = 1};
    const struct result_case *before = NULL;
    for (guint r = 0; r < runs; r++) {
        if (row[r] && before && !timing_ties(row[r], before, SEPARATE_FLOOR))
            largest = larger(largest, (struct step){timing_speedup(before, row[r]), r, row[r]});
        before = row[r] ? row[r] : before;
    }
    return largest;
}

struct tally {
    guint compared, slower, faster;
    struct step largest;
};

static void add_row(struct table *table, const struct history *history,
                    const struct result_case *const *row, struct tally *tally)
{
    const struct result_case *first = NULL, *last = NULL;
    for (guint r = 0; r < history->runs->len; r++) {
        first = first ? first : row[r];
        last = row[r] ? row[r] : last;
    }
    if (!first || !last)
        return;
    bool slower = timing_beats(first, last, SEPARATE_FLOOR);
    bool faster = timing_beats(last, first, SEPARATE_FLOOR);
    double ratio = first == last ? NAN : timing_speedup(first, last);
    struct step step = largest_step(row, history->runs->len);
    *tally = (struct tally){tally->compared + (first != last), tally->slower + slower,
                            tally->faster + faster, larger(tally->largest, step)};

    table_kernel(table, last->keys.kernel, NULL);
    table_text(table, case_about(last, 0));
    table_number(table, ratio, text_ratio);
    table_text(table, slower ? "slower" : faster ? "faster" : first == last ? "" : "within noise");
    table_text(table, step.result ? run_name(history, step.run) : "");
    for (guint r = 0; r < history->runs->len; r++)
        table_number(table, row[r] ? row[r]->ns_per_vertex : NAN, text_figure);
}

static void find_changes(struct document *document, const struct history *history,
                         const struct tally *tally)
{
    const struct step *step = &tally->largest;
    const char *largest = "";
    if (step->result)
        largest = phrase(" The largest step is at %s, where the time of %s on %s becomes %s what "
                         "it was. Separate runs drift: confirm it with skinlab compare.",
                         run_name(history, step->run), step->result->keys.kernel,
                         case_brief(step->result, 0), text_ratio(step->ratio));
    document_finding(document,
                     "Over %u runs, from %s%s to %s, %u of %s got slower beyond noise and %u "
                     "faster.%s",
                     history->runs->len, history->of_plugins ? "" : "commit ", run_name(history, 0),
                     run_name(history, history->runs->len - 1), tally->slower,
                     text_plural(tally->compared, "case"), tally->faster, largest);
    if (history->other_data)
        document_warning(document, "The history leaves out %s whose dataset has changed since.",
                         text_plural(history->other_data, "earlier result"));
}

static void draw(struct document *document, const struct history *history, const GPtrArray *contest)
{
    struct plot *plot = plot_create(PLOT_LINES, "History", case_about(contest->pdata[0], 0));
    plot_time_axis(plot);
    plot->position.label =
        history->of_plugins ? "run, in order of date" : "commit, in the order of the runs";
    guint runs = history->runs->len, stride = (runs + MOST_TICKS - 1) / MOST_TICKS;
    for (guint r = (runs - 1) % stride; r < runs; r += stride)
        plot_tick(plot, (struct tick){.position = r, .label = run_name(history, r)});
    for (guint k = 0; k < contest->len; k++) {
        const struct result_case *latest = contest->pdata[k];
        const struct result_case **row = g_hash_table_lookup(history->by_name, latest->keys.name);
        plot_series(plot, case_label(latest), kernel_look(latest->keys.kernel));
        for (guint r = 0; row && r < runs; r++)
            if (row[r])
                plot_point(plot, timing_point(row[r], r));
    }
    document_plot(document, "history", plot);
}

void section_history(struct document *document, const struct machine *machine)
{
    if (machine->runs->len < 2)
        return;
    struct history history = history_create(machine->runs);
    struct table *table = TABLE("Kernel", "Case", "Last over first", "Verdict", "Largest step at");
    for (guint r = 0; r < machine->runs->len; r++)
        table_add_heading(table, run_name(&history, r));
    struct tally tally = {.largest.ratio = 1};
    for (guint i = 0; i < history.rows->len; i++)
        add_row(table, &history, history.rows->pdata[i], &tally);

    document_section(document, "History");
    find_changes(document, &history, &tally);
    document_note(document, "The other sections are about the latest run.");
    /* The case with the largest step is drawn first. */
    g_autoptr(GPtrArray) contests = g_ptr_array_new();
    for (guint i = 0; i < machine->contests->len; i++) {
        GPtrArray *contest = machine->contests->pdata[i];
        bool stepped = tally.largest.result &&
                       case_about(contest->pdata[0], 0) == case_about(tally.largest.result, 0);
        g_ptr_array_insert(contests, stepped ? 0 : -1, contest);
    }
    for (guint i = 0; room_for_plot(document, i, contests->len); i++)
        draw(document, &history, contests->pdata[i]);
    document_fold(document, "Every case in every run, in ns per vertex");
    document_table(document, table);
    g_ptr_array_unref(history.rows);
    g_hash_table_unref(history.by_name);
}
