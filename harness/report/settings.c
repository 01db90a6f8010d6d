/* What crowds, vertex order, influences and the other settings cost. */
#include <math.h>

#include "harness/report/sections.h"

/* The one setting that is part of a dataset, in the words of an axis. */
static const struct axis influences = {
    .flag = "influences", .title = "Influence count", .before = "influences up to ", .after = ""};

static const char *with_value(const struct axis *axis, enum setting setting,
                              const struct result_case *result)
{
    if (isinf(setting_number(result, setting)))
        return phrase("without --%s", axis->flag);
    return phrase("%s%s%s%s", g_str_has_prefix(axis->before, "with") ? "" : "with ", axis->before,
                  setting_text(result, setting), axis->after);
}

/* Each value against the first; of a long chart, only the last. */
static void find_cost(struct document *document, const struct axis *axis, enum setting setting,
                      const GPtrArray *curve)
{
    const struct result_case *base = curve->pdata[0];
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = curve->len > 3 ? curve->len - 1 : 1; i < curve->len; i++) {
        const struct result_case *result = curve->pdata[i];
        const char *change = timing_disturbed(result, base) ? "too disturbed to compare"
                             : timing_ties(result, base, SEPARATE_FLOOR)
                                 ? "within noise"
                                 : phrase("%s the time", text_ratio(timing_speedup(base, result)));
        text_add(items, "%s %s (%s%s)", text_figure(result->ns_per_vertex),
                 with_value(axis, setting, result), change,
                 result->separate_pass > base->separate_pass ? ", in a separate pass" : "");
    }
    document_finding(document, "On %s, %s takes %s ns a vertex %s, against %s.",
                     case_brief(base, setting), base->keys.kernel, text_figure(base->ns_per_vertex),
                     with_value(axis, setting, base), text_list(items));
}

static void show(struct document *document, const struct machine *machine, const struct axis *axis,
                 enum setting setting)
{
    const char *name = setting == SETTING(instances) ? "crowd"
                       : setting == SETTING(max_isa) ? "isa"
                                                     : axis->flag;
    const char *label =
        axis == &influences ? "most influences on a vertex" : phrase("--%s", axis->flag);
    g_autoptr(GPtrArray) charts = cases_charts(machine->results->cases, setting);
    document_section(document, axis->title);
    if (charts->len > 0)
        find_cost(document, axis, setting, chart_subject(charts->pdata[0]));
    for (guint i = 0; room_for_plot(document, i, charts->len); i++)
        document_plot(document, name, chart_plot(charts->pdata[i], setting, axis->title, label));
}

void section_settings(struct document *document, const struct machine *machine)
{
    show(document, machine, &influences, SETTING_INFLUENCES);
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (axis != AXIS(pin)) /* shown with the threads */
            show(document, machine, &axes[axis], 1u << axis);
}
