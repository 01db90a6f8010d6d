/* Which kernel is the fastest, and what each step of the ladder gained. */
#include <string.h>

#include "harness/report/mean.h"
#include "harness/report/sections.h"

/* The nearest earlier step that was run. `auto` chooses among the rest, so it faces their best. */
static const struct result_case *step_before(const GPtrArray *cases, guint index)
{
    const struct result_case *before = NULL;
    if (case_is(cases->pdata[index], "auto")) {
        for (guint i = 0; i < index; i++)
            if (!before || timing_speedup(cases->pdata[i], before) > 1)
                before = cases->pdata[i];
    }
    const char *kernel = case_at(cases, index)->keys.kernel;
    while (!before && (kernel = kernel_parent(kernel)))
        before = contest_find(cases, kernel);
    return before;
}

static const char *ratio_text(const struct result_case *result, const struct result_case *other)
{
    bool tie = result != other && timing_ties(result, other, INTERLEAVED_FLOOR);
    return phrase("%s%s", tie ? "* " : "", text_ratio(timing_speedup(result, other)));
}

static const char *step_text(const struct result_case *result, const struct result_case *before)
{
    return before ? phrase("%s %s", ratio_text(result, before), before->keys.kernel) : "";
}

static void draw(struct document *document, const struct mean *ladder, bool linear)
{
    const struct result_case *peer = contest_find(ladder->cases, "ogre");
    const struct result_case *base = peer ? peer : ladder->cases->pdata[0];
    bool steps = false;
    for (guint i = 0; linear && i < ladder->cases->len; i++)
        steps |= step_before(ladder->cases, i) != NULL;
    const char *title = linear ? "Each kernel's speed" : "Dual-quaternion kernels";
    struct plot *plot =
        plot_create(PLOT_BARS, steps ? "The ladder: what each step gains" : title, ladder->about);
    plot->value.label = "million vertices a second (more is faster)";
    plot->footnote = ERROR_BARS " * Not shown to differ.";
    plot->note_headings[0] = "ns/vertex";
    plot->note_headings[1] =
        strlen(base->keys.kernel) <= 6 ? phrase("vs %s", base->keys.kernel) : "speed-up";
    plot->note_headings[2] = steps ? "step" : NULL;
    for (guint i = 0; i < ladder->cases->len; i++) {
        const struct result_case *result = ladder->cases->pdata[i];
        plot_kernel(plot, result->keys.kernel, case_label(result), result->separate_pass);
        plot_point(plot, timing_rate(result, i, 1000));
        plot_tick(plot, (struct tick){i,
                                      marked_label(result),
                                      {text_figure(result->ns_per_vertex), ratio_text(result, base),
                                       step_text(result, step_before(ladder->cases, i))}});
    }
    document_plot(document, linear ? "ladder" : "dual-quaternion", plot);
}

static void tabulate(struct document *document, const GPtrArray *ranking)
{
    struct table *table =
        TABLE("Rank", "Kernel", "ns/vertex", "Spread", "Time over the fastest", "Within noise of");
    for (guint i = 0; i < ranking->len; i++) {
        const struct result_case *result = ranking->pdata[i];
        g_autoptr(GPtrArray) ties = ranking_ties(ranking, result);
        table_number(table, ranking_place(ranking, result), text_whole);
        table_kernel(table, result->keys.kernel, marked_label(result));
        table_number(table, result->ns_per_vertex, text_figure);
        table_number(table, timing_spread(result), text_percent);
        table_number(table, timing_speedup(ranking->pdata[0], result), text_ratio);
        table_text(table, text_list(ties));
    }
    document_table(document, table);
}

/* Over the runner-up, the peers that readers know, and the slowest: those that it clearly beats. */
static const char *margins(const GPtrArray *ranking)
{
    const struct result_case *best = ranking->pdata[0];
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 1; i < ranking->len; i++) {
        const struct result_case *other = ranking->pdata[i];
        bool notable = items->len == 0 || i + 1 == ranking->len || case_is(other, "ogre") ||
                       case_is(other, "sse");
        if (notable && timing_beats(best, other, INTERLEAVED_FLOOR))
            text_add(items, "%s as fast as %s", text_ratio(timing_speedup(best, other)),
                     other->keys.kernel);
    }
    return items->len ? phrase(" That is %s.", text_list(items)) : "";
}

static void find_fastest(struct document *document, const struct mean *ladder,
                         const GPtrArray *ranking)
{
    const struct result_case *best = ranking->pdata[0];
    g_autoptr(GPtrArray) ties = ranking_ties(ranking, best);
    const char *time = text_figure(best->ns_per_vertex), *kernel = best->keys.kernel;
    bool beside_threads = ranking->len < ladder->cases->len;
    const char *where = phrase("On %s%s", ladder->brief, beside_threads ? ", on one thread" : "");
    if (ranking->len == 1)
        document_finding(document, "%s, %s takes %s ns a vertex.", where, kernel, time);
    else if (ties->len == 0)
        document_finding(document, "%s, %s is the fastest kernel, at %s ns a vertex.%s", where,
                         kernel, time, margins(ranking));
    else
        document_finding(
            document,
            "%s, %s has the fastest median, %s ns a vertex, but %s %s within noise of it.%s", where,
            kernel, time, text_list(ties), ties->len == 1 ? "is" : "are", margins(ranking));
}

static void find_steps(struct document *document, const GPtrArray *cases)
{
    g_autoptr(GPtrArray) ties = g_ptr_array_new();
    g_autoptr(GPtrArray) losses = g_ptr_array_new();
    const char *largest = NULL;
    double most = 1;
    for (guint i = 0; i < cases->len; i++) {
        const struct result_case *result = cases->pdata[i], *before = step_before(cases, i);
        if (!before)
            continue;
        double gain = timing_speedup(result, before);
        const char *step = phrase("%s to %s", case_label(before), case_label(result));
        if (timing_ties(result, before, INTERLEAVED_FLOOR)) {
            g_ptr_array_add(ties, (void *)step);
        } else if (gain < 1) {
            text_add(losses, "%s (%s)", step, text_ratio(gain));
        } else if (gain > most) {
            most = gain;
            largest = step;
        }
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (largest)
        g_string_append_printf(text, " The step from %s gains the most, %s.", largest,
                               text_ratio(most));
    if (ties->len)
        g_string_append_printf(text, " Steps within noise: %s.", text_list(ties));
    if (losses->len)
        g_string_append_printf(text, " Steps that lose speed: %s.", text_list(losses));
    if (text->len)
        document_finding(document, "%s", text->str + 1);
}

static void find_passes(struct document *document, const GPtrArray *cases)
{
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        if (case_at(cases, i)->separate_pass)
            text_add(marked, "%s", case_at(cases, i)->keys.kernel);
    if (marked->len)
        document_finding(document,
                         "Kernels marked † leave packing or the box to a separate pass, which is "
                         "timed with them: %s.",
                         text_list(marked));
}

static void show(struct document *document, const GPtrArray *contests, const GPtrArray *head)
{
    bool linear = case_is_linear(head->pdata[0]);
    struct mean ladder = mean_create(contests, head, false);
    g_autoptr(GPtrArray) ranking = contest_ranking(ladder.cases);
    document_section(document, linear ? "The ladder" : "Dual quaternions");
    find_fastest(document, &ladder, ranking);
    if (ladder.left_out)
        document_finding(document, "That leaves out %s, which not every kernel ran.",
                         ladder.left_out);
    if (head == contests->pdata[0])
        find_passes(document, ladder.cases);
    if (linear)
        find_steps(document, ladder.cases);
    else
        document_note(document, "These kernels do another job than linear blending, and are "
                                "ranked apart.");
    draw(document, &ladder, linear);
    tabulate(document, ranking);
    g_ptr_array_unref(ladder.cases);
}

void section_ladder(struct document *document, const struct machine *machine)
{
    const char *method = NULL;
    for (guint i = 0; i < machine->contests->len; i++) {
        const GPtrArray *contest = machine->contests->pdata[i];
        if (case_at(contest, 0)->keys.method != method)
            show(document, machine->contests, contest);
        method = case_at(contest, 0)->keys.method;
    }
}
