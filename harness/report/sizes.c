/* Time against the size of the mesh, and where each cache level ends. */
#include <math.h>
#include <string.h>

#include "harness/report/sections.h"

/* A kernel that does not state its bytes at least reads its bound mesh and writes positions. */
static double working_set(const struct result_case *result)
{
    if (result->working_set > 0)
        return result->working_set;
    return (result->bytes_per_vertex + sizeof(float[3]) * (double)result->keys.job.instances) *
           (double)result->keys.vertices;
}

/* The vertices at which the curve's working set is `bytes`, going by its nearest case. */
static double vertices_filling(const GPtrArray *curve, double bytes)
{
    const struct result_case *nearest = curve->pdata[0];
    for (guint i = 1; i < curve->len; i++)
        if (fabs(log(working_set(curve->pdata[i]) / bytes)) <
            fabs(log(working_set(nearest) / bytes)))
            nearest = curve->pdata[i];
    return (double)nearest->keys.vertices * bytes / working_set(nearest);
}

static const char *cache_name(const cJSON *cache)
{
    return phrase("L%g (%s)", member_number(cache, "level"),
                  text_bytes(member_number(cache, "size")));
}

static bool holds_data(const cJSON *cache)
{
    return strcmp(member_text(cache, "type"), "Instruction") != 0 &&
           member_number(cache, "size") > 0;
}

/* The marks are for one core's caches, so a chart on several threads gets none. */
static void mark_caches(struct plot *plot, const GPtrArray *curve, const cJSON *caches)
{
    if (last_case(curve)->keys.workers > 1)
        return;
    const char *footnote = plot->footnote;
    const cJSON *cache;
    cJSON_ArrayForEach (cache, caches) {
        double vertices = vertices_filling(curve, member_number(cache, "size"));
        if (!holds_data(cache) || !(vertices > plot->position.least / 8) ||
            !(vertices < plot->position.most * 8))
            continue;
        plot_guide(plot, (struct guide){cache_name(cache), vertices, 0, vertices, INFINITY});
        plot->footnote = phrase("%s Marks: where the data of %s fills each cache.", footnote,
                                text_clipped(case_at(curve, 0)->keys.kernel, 16));
    }
    for (guint i = 0; i < plot->guides->len; i++)
        axis_widen(&plot->position, g_array_index(plot->guides, struct guide, i).to_position);
}

/* From the last size that fits to the first that is well past it. */
static const char *crossing(const GPtrArray *curve, double vertices)
{
    const struct result_case *inside = NULL, *outside = NULL;
    for (guint i = 0; i < curve->len && !outside; i++) {
        double size = (double)case_at(curve, i)->keys.vertices;
        if (size <= vertices)
            inside = curve->pdata[i];
        else if (size >= 1.5 * vertices)
            outside = curve->pdata[i];
    }
    if (!inside || !outside)
        return "outside the sizes that were run";
    if (!timing_beats(inside, outside, SEPARATE_FLOOR))
        return "with no slowdown beyond noise";
    return phrase("and the time per vertex rises %s from %s to %s",
                  text_ratio(timing_speedup(inside, outside)),
                  setting_text(inside, SETTING_VERTICES), setting_text(outside, SETTING_VERTICES));
}

static void find_cache_ends(struct document *document, const GPtrArray *curve, const cJSON *caches)
{
    const struct result_case *first = curve->pdata[0], *last = last_case(curve);
    g_autoptr(GString) ends = g_string_new(NULL);
    const cJSON *cache;
    cJSON_ArrayForEach (cache, caches) {
        double vertices = vertices_filling(curve, member_number(cache, "size"));
        if (holds_data(cache) && isfinite(vertices) && last->keys.workers == 1)
            g_string_append_printf(ends, " %s ends at about %s vertices, %s.", cache_name(cache),
                                   text_count(g_ascii_strtod(phrase("%.2g", vertices), NULL)),
                                   crossing(curve, vertices));
    }
    document_finding(document, "On %s, %s takes %s ns a vertex at %s vertices and %s at %s.%s",
                     case_brief(first, SETTING_VERTICES), first->keys.kernel,
                     text_figure(first->ns_per_vertex), setting_text(first, SETTING_VERTICES),
                     text_figure(last->ns_per_vertex), setting_text(last, SETTING_VERTICES),
                     ends->str);
}

void section_sizes(struct document *document, const struct machine *machine)
{
    const cJSON *caches = results_info(machine->results, "machine.caches");
    g_autoptr(GPtrArray) charts = cases_charts(machine->results->cases, SETTING_VERTICES);
    document_section(document, "Mesh size");
    for (guint i = 0; room_for_plot(document, i, charts->len); i++) {
        const GPtrArray *subject = chart_subject(charts->pdata[i]);
        if (i == 0)
            find_cache_ends(document, subject, caches);
        struct plot *plot =
            chart_plot(charts->pdata[i], SETTING_VERTICES, "Time against mesh size", "vertices");
        mark_caches(plot, subject, caches);
        document_plot(document, "size", plot);
    }
}
