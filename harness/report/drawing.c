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

void plot_kernel(struct plot *plot, const char *kernel, const char *label, bool marked)
{
    plot_series(plot, phrase("%s%s", label, marked ? PASS_MARK : ""), kernel_look(kernel));
    if (marked && !strstr(plot->footnote, PASS_NOTE))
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
static GPtrArray *add_steps(struct plot *plot, const GPtrArray *chart, enum setting setting)
{
    GPtrArray *steps = g_ptr_array_new();
    for (guint c = 0; c < chart->len; c++) {
        const GPtrArray *curve = chart->pdata[c];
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

struct plot *chart_plot(const GPtrArray *chart, enum setting setting, const char *title,
                        const char *axis)
{
    struct plot *plot =
        plot_create(PLOT_LINES, title, case_about(case_at(chart->pdata[0], 0), setting));
    plot_time_axis(plot);
    plot->position.label = axis;
    plot->position.log = setting & (SETTING_VERTICES | SETTING(instances));
    g_autoptr(GPtrArray) steps = plot->position.log ? NULL : add_steps(plot, chart, setting);
    for (guint c = 0; c < chart->len; c++) {
        const GPtrArray *curve = chart->pdata[c];
        const struct result_case *last = last_case(curve);
        plot_kernel(plot, last->keys.kernel, case_label(last), last->separate_pass);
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

const GPtrArray *chart_subject(const GPtrArray *chart)
{
    g_autoptr(GPtrArray) starts = g_ptr_array_new();
    for (guint c = 0; c < chart->len; c++)
        g_ptr_array_add(starts, (void *)case_at(chart->pdata[c], 0));
    g_autoptr(GPtrArray) ranking = contest_ranking(starts);

    guint index = 0;
    g_ptr_array_find(starts, ranking_subject(ranking), &index);
    return chart->pdata[index];
}

void plot_contests(struct plot *plot, const GPtrArray *contests, guint count)
{
    plot_time_axis(plot);
    g_autoptr(GPtrArray) kernels = contests_kernels(contests);
    for (guint k = 0; k < kernels->len; k++) {
        bool marked = false;
        for (guint i = 0; i < count; i++) {
            const struct result_case *result = contest_find(contests->pdata[i], kernels->pdata[k]);
            marked |= result && result->separate_pass;
        }
        plot_kernel(plot, kernels->pdata[k], kernels->pdata[k], marked);
        for (guint i = 0; i < count; i++) {
            const GPtrArray *contest = contests->pdata[i];
            for (guint c = 0; c < contest->len; c++)
                if (case_is(contest->pdata[c], kernels->pdata[k]))
                    plot_point(plot, timing_point(contest->pdata[c], i));
        }
    }
}
