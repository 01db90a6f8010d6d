/* How far each kernel is from the reference, and what its speed costs in error. */
#include <math.h>

#include "harness/report/sections.h"

/* As a case's `errors` has them. Files from before those were recorded have only the largest. */
static const char *const attributes[] = {"positions", "normals", "tangents"};

static const char *worst_attribute(const struct result_case *result)
{
    size_t worst = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(attributes); i++)
        worst = result->errors[i] > result->errors[worst] ? i : worst;
    return isfinite(result->errors[worst]) ? phrase(" in its %s", attributes[worst]) : "";
}

static void find_worst_error(struct document *document, const GPtrArray *cases)
{
    const struct result_case *worst = NULL;
    for (guint i = 0; i < cases->len; i++)
        if (case_at(cases, i)->max_error > (worst ? worst->max_error : -1))
            worst = cases->pdata[i];
    if (worst && worst->max_error > 1)
        document_warning(document,
                         "Lossy kernels were admitted: the error of %s on %s is %s the standard "
                         "tolerance%s.",
                         worst->keys.kernel, case_brief(worst, 0), text_ratio(worst->max_error),
                         worst_attribute(worst));
    else if (worst)
        document_note(document, phrase("Every timed case matched the reference. The largest error "
                                       "is %s of the tolerance, by %s%s on %s.",
                                       text_percent(worst->max_error), worst->keys.kernel,
                                       worst_attribute(worst), case_brief(worst, 0)));
}

static void tabulate(struct document *document, const GPtrArray *cases)
{
    struct table *table = TABLE("Kernel", "Positions", "Normals", "Tangents");
    g_autoptr(GPtrArray) kernels = cases_by_kernel(cases);
    for (guint k = 0; k < kernels->len; k++) {
        const GPtrArray *own = kernels->pdata[k];
        double worst[] = {NAN, NAN, NAN};
        for (guint i = 0; i < own->len; i++)
            for (size_t a = 0; a < G_N_ELEMENTS(worst); a++)
                worst[a] = fmax(worst[a], case_at(own, i)->errors[a]);
        if (isnan(worst[0]))
            continue;
        table_kernel(table, case_at(own, 0)->keys.kernel, NULL);
        for (size_t a = 0; a < G_N_ELEMENTS(worst); a++)
            table_number(table, worst[a], text_figure);
    }
    if (table_rows(table))
        document_note(document, "Each kernel's largest error in any case, as a multiple of the "
                                "standard tolerance. 1 or less passes.");
    document_table(document, table);
}

void section_error(struct document *document, const struct machine *machine)
{
    if (machine->contests->len == 0)
        return;
    document_section(document, "Error against speed");
    find_worst_error(document, machine->results->cases);

    const GPtrArray *contest = machine->contests->pdata[0];
    struct plot *plot =
        plot_create(PLOT_DOTS, "Error against speed", case_about(contest->pdata[0], 0));
    plot_time_axis(plot);
    plot->position.label = "worst error, over the tolerance";
    plot->position.log = true;
    for (guint i = 0; i < contest->len; i++)
        plot->position.log &= case_at(contest, i)->max_error != 0;
    for (guint i = 0; i < contest->len; i++) {
        const struct result_case *result = contest->pdata[i];
        plot_kernel(plot, result->keys.kernel, case_label(result), result->separate_pass);
        plot_point(plot, timing_point(result, result->max_error));
    }
    axis_widen(&plot->position, 1);
    plot_guide(plot, (struct guide){"tolerance", 1, 0, 1, INFINITY});
    document_plot(document, "error", plot);
    tabulate(document, machine->results->cases);
}
