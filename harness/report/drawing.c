#include "harness/report/drawing.h"

#include <math.h>
#include <string.h>

#define MOST_PLOTS 4

/* Of the axis, so that the names of two ticks do not touch. */
#define TICK_ROOM 0.07

struct point timing_point(const struct result_case *result, double position)
{
    return (struct point){position, result->ns_per_vertex, result->low_ns_per_vertex,
                          result->high_ns_per_vertex};
}

struct point timing_rate(const struct result_case *result, double position, double scale)
{
    return (struct point){position, scale / result->ns_per_vertex,
                          scale / result->high_ns_per_vertex, scale / result->low_ns_per_vertex};
}

const char *marked_label(const struct result_case *result)
{
    return phrase("%s%s", case_label(result), result->separate_pass ? PASS_MARK : "");
}

void plot_kernel(struct plot *plot, const struct result_case *const *cases, guint count)
{
    const struct result_case *shown = cases[0];
    for (guint i = 0; i < count; i++)
        shown = cases[i]->separate_pass ? cases[i] : shown;
    plot_series(plot, marked_label(shown), kernel_look(shown->keys.kernel));
    if (shown->separate_pass && !strstr(plot->footnote, PASS_NOTE))
        plot->footnote = phrase("%s " PASS_NOTE, plot->footnote);
}

bool room_for_plot(struct document *document, guint index, guint count)
{
    if (index == 1 && count > 1)
        document_fold(document, count <= MOST_PLOTS ? text_plural(count - 1, "more plot")
                                                    : phrase("%d more plots, of %u that the data "
                                                             "allows",
                                                             MOST_PLOTS - 1, count - 1));
    return index < MIN(count, MOST_PLOTS);
}

static int by_position(const void *a, const void *b)
{
    return compare_numbers(((const struct point *)a)->position,
                           ((const struct point *)b)->position);
}

void plot_count_ticks(struct plot *plot)
{
    g_autoptr(GArray) points = g_array_copy(plot->points);
    g_array_sort(points, by_position);
    double room = TICK_ROOM * log(plot->position.most / plot->position.least), last = 0;
    for (guint i = 0; i < points->len; i++) {
        double position = g_array_index(points, struct point, i).position;
        if (log(position / last) > room) {
            plot_tick(plot, (struct tick){.position = position, .label = text_count(position)});
            last = position;
        }
    }
}

void plot_time_axis(struct plot *plot)
{
    plot->value.label = "ns per vertex (less is faster)";
    plot->value.log = true;
    plot->footnote = ERROR_BARS;
}

/* The settings' values in order, a step apart. Returns a case for each. */
static GPtrArray *add_steps(struct plot *plot, const GPtrArray *sweep, enum setting setting)
{
    GPtrArray *steps = g_ptr_array_new();
    for (guint c = 0; c < sweep->len; c++) {
        const GPtrArray *curve = sweep->pdata[c];
        for (guint i = 0, at = 0; i < curve->len; i++) {
            double number = setting_number(curve->pdata[i], setting);
            while (at < steps->len && setting_number(steps->pdata[at], setting) < number)
                at++;
            if (at == steps->len || setting_number(steps->pdata[at], setting) > number)
                g_ptr_array_insert(steps, (int)at, curve->pdata[i]);
        }
    }
    for (guint i = 0; i < steps->len; i++)
        plot_tick(plot,
                  (struct tick){.position = i, .label = setting_text(steps->pdata[i], setting)});
    return steps;
}

struct plot *sweep_plot(const GPtrArray *sweep, enum setting setting, const char *title,
                        const char *axis)
{
    struct plot *plot =
        plot_create(PLOT_LINES, title, case_about(case_at(sweep->pdata[0], 0), setting));
    plot_time_axis(plot);
    plot->position.label = axis;
    plot->position.log = setting & (SETTING_VERTICES | SETTING(instances));
    g_autoptr(GPtrArray) steps = plot->position.log ? NULL : add_steps(plot, sweep, setting);
    for (guint c = 0; c < sweep->len; c++) {
        const GPtrArray *curve = sweep->pdata[c];
        plot_kernel(plot, (void *)curve->pdata, curve->len);
        for (guint i = 0, step = 0; i < curve->len; i++) {
            double number = setting_number(curve->pdata[i], setting);
            while (steps && setting_number(steps->pdata[step], setting) < number)
                step++;
            plot_point(plot, timing_point(curve->pdata[i], steps ? step : number));
        }
    }
    if (!steps)
        plot_count_ticks(plot);
    return plot;
}

const GPtrArray *sweep_subject(const GPtrArray *sweep)
{
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (guint c = 0; c < sweep->len; c++)
        g_ptr_array_add(starts, (void *)case_at(sweep->pdata[c], 0));
    g_autoptr(GPtrArray) ranking = contest_ranking(starts);

    guint index = 0;
    g_ptr_array_find(starts, ranking_subject(ranking), &index);
    return sweep->pdata[index];
}

void plot_contests(struct plot *plot, const GPtrArray *contests, guint count)
{
    plot_time_axis(plot);
    g_autoptr(GPtrArray) kernels = contests_kernels(contests);
    for (guint k = 0; k < kernels->len; k++) {
        plot_series(plot, kernels->pdata[k], kernel_look(kernels->pdata[k]));
        for (guint i = 0; i < count; i++) {
            const GPtrArray *contest = contests->pdata[i];
            for (guint c = 0; c < contest->len; c++)
                if (case_is(contest->pdata[c], kernels->pdata[k]))
                    plot_point(plot, timing_point(contest->pdata[c], i));
        }
    }
}
