/* What crowds, vertex order, influences and the other settings cost. */
#include <math.h>

#include "harness/report/sections.h"

static const struct topic {
    enum setting setting;
    const char *name, *section, *axis;
    const char *before, *after; /* a value, in a sentence */
} topics[] = {
    {SETTING(instances), "crowd", "Crowds", "instances, each with its own pose and output",
     "a crowd of ", ""},
    {SETTING(order), "order", "Vertex order", "vertex order", "", " order"},
    {SETTING_INFLUENCES, "influences", "Influence count", "most influences on a vertex",
     "influences up to ", ""},
    {SETTING(max_influences), "max-influences", "Trimmed influences", "influences kept", "",
     " of the influences"},
    {SETTING(outputs), "outputs", "Outputs", "outputs, each with those before it", "", ""},
    {SETTING(layout), "layout", "Output layout", "layout", "", " output"},
    {SETTING(normals), "normals", "Rule for normals", "rule", "", " normals"},
    {SETTING(cache), "cache", "Cold caches", "caches at the start of a frame", "", " caches"},
    {SETTING(max_isa), "isa", "Instruction set", "widest instruction set allowed", "",
     " instructions"},
};

static const char *value_text(const struct topic *topic, const struct result_case *result)
{
    return phrase("%s%s%s", topic->before, setting_text(result, topic->setting), topic->after);
}

/* Each value against the first; of a long sweep, only the last. */
static void find_cost(struct document *document, const struct topic *topic, const GPtrArray *curve)
{
    const struct result_case *base = curve->pdata[0];
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = curve->len > 3 ? curve->len - 1 : 1; i < curve->len; i++) {
        const struct result_case *result = curve->pdata[i];
        const char *change = timing_ties(result, base, SEPARATE_FLOOR)
                                 ? "within noise"
                                 : phrase("%s the time", text_ratio(timing_speedup(base, result)));
        g_ptr_array_add(items, (void *)phrase("%s with %s (%s)", text_figure(result->ns_per_vertex),
                                              value_text(topic, result), change));
    }
    document_finding(document, "On %s, %s takes %s ns a vertex with %s, against %s.",
                     case_brief(base, topic->setting), base->keys.kernel,
                     text_figure(base->ns_per_vertex), value_text(topic, base), text_list(items));
}

void section_settings(struct document *document, const struct machine *machine)
{
    for (const struct topic *topic = topics; topic < topics + G_N_ELEMENTS(topics); topic++) {
        g_autoptr(GPtrArray) sweeps = cases_sweeps(machine->results->cases, topic->setting);
        document_section(document, topic->section);
        if (sweeps->len > 0)
            find_cost(document, topic, sweep_subject(sweeps->pdata[0]));
        for (guint i = 0; room_for_plot(document, i, sweeps->len); i++)
            document_plot(
                document, topic->name,
                sweep_plot(sweeps->pdata[i], topic->setting, topic->section, topic->axis));
    }
}
