/* From what size threads pay, and how they scale under each pinning policy. */
#include <math.h>

#include "harness/report/sections.h"

/* `threaded` is `auto` on as many workers as pay off. */
static const char *base_key(const struct result_case *result)
{
    return phrase("%s\n%s", case_chooses_workers(&result->keys) ? "auto" : result->keys.kernel,
                  result->keys.group);
}

/* Maps each case with several threads to the same on one, where that was interleaved with it. */
static GHashTable *pair_up(const GPtrArray *cases, GPtrArray *paired)
{
    g_autoptr(GHashTable) singles = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++)
        if (case_at(cases, i)->keys.threads_requested == 1 && !case_is(cases->pdata[i], "threaded"))
            g_hash_table_insert(singles, (void *)base_key(cases->pdata[i]), cases->pdata[i]);
    GHashTable *bases = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const struct case_keys *keys = &case_at(cases, i)->keys;
        void *base = g_hash_table_lookup(singles, base_key(cases->pdata[i]));
        if (base && MAX(keys->threads_requested, keys->workers) > 1) {
            g_hash_table_insert(bases, cases->pdata[i], base);
            g_ptr_array_add(paired, cases->pdata[i]);
        }
    }
    return bases;
}

static struct point speedup_point(GHashTable *bases, const struct result_case *result,
                                  double position)
{
    const struct result_case *base = g_hash_table_lookup(bases, result);
    double speedup = timing_speedup(result, base);
    /* The two relative errors are independent, so they add in quadrature. */
    double up = hypot(result->high_ns_per_vertex / result->ns_per_vertex - 1,
                      base->low_ns_per_vertex / base->ns_per_vertex - 1);
    double down = hypot(result->low_ns_per_vertex / result->ns_per_vertex - 1,
                        base->high_ns_per_vertex / base->ns_per_vertex - 1);
    return (struct point){position, speedup, speedup / (1 + up), speedup * (1 + down)};
}

static struct plot *speedup_plot(const char *title, const char *subtitle, const char *axis)
{
    struct plot *plot = plot_create(PLOT_LINES, title, subtitle);
    plot->position.label = axis;
    plot->value.label = "speed-up over one thread";
    plot->footnote = "Ratios of medians; error bars from the quartiles of both.";
    plot->position.log = true;
    axis_widen(&plot->value, 1);
    return plot;
}

static bool pays(GHashTable *bases, const struct result_case *result)
{
    return result->keys.workers > 1 &&
           timing_beats(result, g_hash_table_lookup(bases, result), INTERLEAVED_FLOOR);
}

/* What qualifies "threads pay from" the size at `start`, as further sentences. */
static const char *caveats(GHashTable *bases, const GPtrArray *curve, guint start)
{
    g_autoptr(GString) text = g_string_new(start == 0 ? " No smaller size was run." : NULL);
    guint hint = start;
    while (hint > 0 && speedup_point(bases, curve->pdata[hint - 1], 0).value > 1 + SEPARATE_FLOOR)
        hint--;
    if (hint < start)
        g_string_append_printf(text, " The medians gain from %s on, but within noise.",
                               setting_text(curve->pdata[hint], SETTING_VERTICES));
    g_autoptr(GPtrArray) lapses = g_ptr_array_new();
    for (guint i = start; i < curve->len; i++)
        if (!pays(bases, curve->pdata[i]))
            g_ptr_array_add(lapses, (void *)setting_text(curve->pdata[i], SETTING_VERTICES));
    if (lapses->len)
        g_string_append_printf(text, " There is no clear gain at %s.", text_list(lapses));
    return g_intern_string(text->str);
}

static void find_payoff(struct document *document, GHashTable *bases, const GPtrArray *curve)
{
    const char *subject = phrase("%s on %s", case_label(curve->pdata[0]),
                                 case_brief(curve->pdata[0], SETTING_VERTICES | SETTING_THREADS));
    guint start = 0;
    while (start < curve->len && !pays(bases, curve->pdata[start]))
        start++;
    if (start == curve->len) {
        document_finding(document,
                         "Threads gain nothing beyond noise for %s, from %s to %s vertices.",
                         subject, setting_text(curve->pdata[0], SETTING_VERTICES),
                         setting_text(last_case(curve), SETTING_VERTICES));
        return;
    }
    const struct result_case *first = curve->pdata[start], *best = first;
    const struct result_case *base = g_hash_table_lookup(bases, first);
    for (guint i = start; i < curve->len; i++)
        if (pays(bases, curve->pdata[i]) &&
            speedup_point(bases, curve->pdata[i], 0).value > speedup_point(bases, best, 0).value)
            best = curve->pdata[i];
    const char *peak =
        phrase(", and reaches %s at %s", text_ratio(speedup_point(bases, best, 0).value),
               setting_text(best, SETTING_VERTICES));
    document_finding(
        document,
        "Threads pay from %s vertices, or %s µs of work on one thread, for %s. The gain "
        "there is %s%s.%s",
        setting_text(first, SETTING_VERTICES), text_figure(base->real_ns / 1000), subject,
        text_ratio(timing_speedup(first, base)), best == first ? "" : peak,
        caveats(bases, curve, start));
}

static const char *chart_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return case_about(result, SETTING_VERTICES | SETTING_THREADS);
}

/* Each kernel keeps its colour; its counts of threads differ by dash. */
static void draw_payoff(struct document *document, GHashTable *bases, const GPtrArray *curves)
{
    struct plot *plot = speedup_plot("From what size threads pay",
                                     chart_key(case_at(curves->pdata[0], 0), 0), "vertices");
    axis_widen(&plot->value, 0);
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    for (guint c = 0; c < curves->len; c++) {
        const GPtrArray *curve = curves->pdata[c];
        const char *kernel = case_at(curve, 0)->keys.kernel;
        guint variant = GPOINTER_TO_UINT(g_hash_table_lookup(uses, kernel));
        g_hash_table_insert(uses, (void *)kernel, GUINT_TO_POINTER(variant + 1));
        plot_series(plot, case_label(curve->pdata[0]), kernel_variant(kernel, variant));
        for (guint i = 0; i < curve->len; i++)
            plot_point(plot, speedup_point(bases, curve->pdata[i],
                                           (double)case_at(curve, i)->keys.vertices));
    }
    plot_count_ticks(plot);
    plot_guide(plot, (struct guide){"no gain", 0, 1, INFINITY, 1});
    document_plot(document, "threads-pay", plot);
}

/* Shows the largest chart over sizes, with every count of threads that it was run on. */
static void show_payoff(struct document *document, GHashTable *bases, const GPtrArray *paired)
{
    g_autoptr(GPtrArray) charts = cases_charts(paired, SETTING_VERTICES);
    if (charts->len == 0)
        return;
    const char *key = chart_key(case_at(chart_subject(charts->pdata[0]), 0), 0);
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    const GPtrArray *subject = NULL;
    for (guint i = 0; i < charts->len; i++) {
        const GPtrArray *own = chart_subject(charts->pdata[i]);
        if (chart_key(own->pdata[0], 0) != key)
            continue;
        g_ptr_array_extend(curves, charts->pdata[i], NULL, NULL);
        /* `threaded` hides the sizes at which threads lose, so any other kernel says more. */
        if (!subject || case_is(subject->pdata[0], "threaded"))
            subject = own;
    }
    if (subject)
        find_payoff(document, bases, subject);
    draw_payoff(document, bases, curves);
}

static const char *scaling_key(const struct result_case *result, unsigned without)
{
    return phrase("%s on %s", result->keys.kernel,
                  case_about(result, without | SETTING_THREADS | SETTING(pin)));
}

static const char *pin_key(const struct result_case *result, G_GNUC_UNUSED unsigned argument)
{
    return job_text(&result->keys.job, AXIS(pin));
}

static int by_workers(const void *a, const void *b)
{
    return compare_numbers((double)(*(struct result_case *const *)a)->keys.workers,
                           (double)(*(struct result_case *const *)b)->keys.workers);
}

/* The most cases first; then `auto`, and the most work. */
static int by_coverage(const void *a, const void *b)
{
    const GPtrArray *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->len != second->len)
        return first->len > second->len ? -1 : 1;
    const struct result_case *ours = first->pdata[0], *theirs = second->pdata[0];
    if (case_is(ours, "auto") != case_is(theirs, "auto"))
        return case_is(ours, "auto") ? -1 : 1;
    return compare_numbers(theirs->real_ns, ours->real_ns);
}

static void find_scaling(struct document *document, GHashTable *bases, const GPtrArray *policies)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint p = 0; p < policies->len; p++) {
        const struct result_case *result = last_case(policies->pdata[p]);
        bool tie = timing_ties(result, g_hash_table_lookup(bases, result), INTERLEAVED_FLOOR);
        text_add(items, "%s on %s with --pin %s%s",
                 text_ratio(speedup_point(bases, result, 0).value),
                 text_plural(result->keys.workers, "worker"),
                 job_text(&result->keys.job, AXIS(pin)), tie ? " (within noise)" : "");
    }
    document_finding(document, "The speed-up over one thread of %s is %s.",
                     scaling_key(case_at(policies->pdata[0], 0), SETTING_SPEC_DETAILS),
                     text_list(items));
}

static void draw_scaling(struct document *document, GHashTable *bases, const GPtrArray *policies)
{
    struct plot *plot = speedup_plot("Thread scaling by pinning policy",
                                     scaling_key(case_at(policies->pdata[0], 0), 0), "workers");
    plot->value.log = true;
    for (guint p = 0; p < policies->len; p++) {
        const GPtrArray *curve = policies->pdata[p];
        const struct case_keys *keys = &case_at(curve, 0)->keys;
        plot_series(plot, phrase("--pin %s", job_text(&keys->job, AXIS(pin))),
                    kernel_variant(keys->kernel, p));
        plot_point(plot, (struct point){1, 1, 1, 1});
        for (guint i = 0; i < curve->len; i++)
            plot_point(plot, speedup_point(bases, curve->pdata[i],
                                           (double)case_at(curve, i)->keys.workers));
    }
    plot_count_ticks(plot);
    double most = plot->position.most;
    axis_widen(&plot->value, most);
    plot_guide(plot, (struct guide){"ideal", 1, 1, most, most});
    document_plot(document, "threads", plot);
}

void section_threads(struct document *document, const struct machine *machine)
{
    g_autoptr(GPtrArray) paired = g_ptr_array_new();
    g_autoptr(GHashTable) bases = pair_up(machine->results->cases, paired);
    document_section(document, "Threads");
    show_payoff(document, bases, paired);

    /* `threaded` has one count of workers for each mesh, which is no curve. */
    for (guint i = paired->len; i-- > 0;)
        if (case_is(paired->pdata[i], "threaded") || case_at(paired, i)->keys.workers < 2)
            g_ptr_array_remove_index(paired, i);
    g_ptr_array_sort(paired, by_workers);
    g_autoptr(GPtrArray) scalings = cases_split(paired, scaling_key, 0);
    g_ptr_array_sort(scalings, by_coverage);
    for (guint i = 0; room_for_plot(document, i, scalings->len); i++) {
        g_autoptr(GPtrArray) policies = cases_split(scalings->pdata[i], pin_key, 0);
        if (i == 0)
            find_scaling(document, bases, policies);
        draw_scaling(document, bases, policies);
    }
}
