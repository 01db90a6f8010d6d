/* How near the kernels come to the machine's limits. */
#include <math.h>
#include <string.h>

#include "harness/report/sections.h"

static const cJSON *limits_for(const struct results *results, const struct result_case *result)
{
    const cJSON *limits;
    cJSON_ArrayForEach (limits, results_info(results, "limits")) {
        if (member_number(limits, "workers") == (double)result->keys.workers &&
            member_text(limits, "pin") == job_text(&result->keys.job, AXIS(pin)))
            return limits;
    }
    return NULL;
}

/* A level line for each vector width's peak, and a slope up to the highest for each bandwidth. */
static void add_roofs(struct plot *plot, const cJSON *limits)
{
    double peak = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, member_of(limits, "gflops")) {
        double rate = cJSON_GetNumberValue(item);
        if (!item->string || !(rate > 0))
            continue;
        peak = fmax(peak, rate);
        axis_widen(&plot->value, rate);
        plot_guide(plot, (struct guide){phrase("%s peak", item->string), 0, rate, INFINITY, rate});
    }
    const cJSON *levels = member_of(limits, "bandwidth");
    cJSON_ArrayForEach (item, levels) {
        axis_widen(&plot->position, peak / member_number(item, "best"));
    }
    axis_widen(&plot->position, plot->position.least / 2);
    axis_widen(&plot->position, plot->position.most * 2);
    double start = plot->position.least;
    cJSON_ArrayForEach (item, levels) {
        double rate = member_number(item, "best");
        if (!(rate > 0 && peak > 0))
            continue;
        axis_widen(&plot->value, start * rate);
        plot_guide(plot, (struct guide){
                             phrase("%s %s GB/s", member_text(item, "level"), text_figure(rate)),
                             peak / rate, peak, start, start * rate});
    }
}

static void draw_roofline(struct document *document, const GPtrArray *contest,
                          const struct result_case *subject, const cJSON *limits)
{
    struct plot *plot = plot_create(PLOT_LINES, "Roofline", case_about(subject, 0));
    if (isfinite(subject->working_set))
        plot->subtitle = phrase("%s; the working set of %s is %s", plot->subtitle,
                                subject->keys.kernel, text_bytes(subject->working_set));
    plot->position.label = "flops per byte read or written";
    plot->value.label = "GFLOP/s";
    plot->position.log = plot->value.log = true;
    plot->footnote = "Each kernel's own flops: higher is busier, not faster. " ERROR_BARS;
    for (guint i = 0; i < contest->len; i++) {
        const struct result_case *result = contest->pdata[i];
        if (case_chooses_workers(&result->keys))
            continue;
        double flops_per_vertex = result->flops * result->ns_per_vertex / result->real_ns;
        plot_kernel(plot, result->keys.kernel, case_label(result), result->separate_pass);
        plot_point(plot,
                   timing_rate(result, result->flops / (result->bytes_read + result->bytes_written),
                               flops_per_vertex));
    }
    if (plot->points->len > 0)
        add_roofs(plot, limits);
    document_plot(document, "roofline", plot);
}

static void show_limits(struct document *document, const struct results *results,
                        const GPtrArray *contest)
{
    g_autoptr(GPtrArray) ranking = contest_ranking(contest);
    const struct result_case *best = ranking_subject(ranking);
    const cJSON *limits = limits_for(results, best);
    if (!limits)
        return;
    if (isfinite(best->limit_fraction) && isfinite(best->floor_ns_per_vertex))
        document_finding(document,
                         "On %s, %s runs at %s of the limit that its own bytes and flops set. Only "
                         "reading and writing each vertex would take %s ns; it takes %s.",
                         case_brief(best, 0), best->keys.kernel, text_percent(best->limit_fraction),
                         text_figure(best->floor_ns_per_vertex), text_figure(best->ns_per_vertex));
    draw_roofline(document, contest, best, limits);
}

/* On the ladder's case, and on the largest mesh that has its settings. */
void section_roofline(struct document *document, const struct machine *machine)
{
    if (machine->contests->len == 0)
        return;
    const GPtrArray *head = machine->contests->pdata[0], *largest = head;
    for (guint i = 0; i < machine->contests->len; i++) {
        const GPtrArray *contest = machine->contests->pdata[i];
        if (case_about(contest->pdata[0], SETTING_DATASET) ==
                case_about(head->pdata[0], SETTING_DATASET) &&
            case_at(contest, 0)->keys.vertices > case_at(largest, 0)->keys.vertices)
            largest = contest;
    }
    document_section(document, "Roofline");
    show_limits(document, machine->results, head);
    if (case_at(largest, 0)->keys.vertices / 8 > case_at(head, 0)->keys.vertices)
        show_limits(document, machine->results, largest);
}
