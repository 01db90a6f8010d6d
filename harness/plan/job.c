#include "harness/plan/job.h"

#include "datasets/input_limits.h"

#define MOST_INSTANCES 10000000

static const char *const outputs_names[] = {"positions", "normals", "tangents", NULL};
static const char *const layout_names[] = {"packed", "interleaved", NULL};
static const char *const normals_names[] = {"unit", "raw", "inverse-transpose", NULL};
static const char *const cache_names[] = {"warm", "cold", NULL};
static const char *const isa_names[] = {"native", "scalar", "sse", "avx2", "avx512", NULL};

/* A flag that is swept: it takes one of `choices`, or else a count. */
static const struct axis {
    enum selection_flag flag;
    const char *const *choices;
    size_t fallback, most;
} axes[] = {
    {SELECT_OUTPUTS, .choices = outputs_names},
    {SELECT_LAYOUT, .choices = layout_names},
    {SELECT_NORMALS, .choices = normals_names},
    {SELECT_ORDER, .choices = vertex_order_names},
    {SELECT_MAX_INFLUENCES, .most = LIMIT_VERTEX_INFLUENCES},
    {SELECT_INSTANCES, .fallback = 1, .most = MOST_INSTANCES},
    {SELECT_PIN, .choices = pin_policy_names},
    {SELECT_CACHE, .choices = cache_names},
    {SELECT_MAX_ISA, .choices = isa_names},
};

/* Defaults stay out of the name, so that a flag added later changes no existing name. */
static struct job make_job(const size_t values[SELECT_FLAG_COUNT])
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (const struct axis *axis = axes; axis < axes + G_N_ELEMENTS(axes); axis++) {
        size_t value = values[axis->flag];
        if (value == axis->fallback)
            continue;
        g_string_append_printf(name, "/%s:", selection_flag_name(axis->flag));
        if (axis->choices)
            g_string_append(name, axis->choices[value]);
        else
            g_string_append_printf(name, "%zu", value);
    }
    return (struct job){
        .name = g_intern_string(name->str),
        .outputs = (skinlab_outputs)values[SELECT_OUTPUTS],
        .layout = (enum layout)values[SELECT_LAYOUT],
        .normals = (skinlab_normal_rule)values[SELECT_NORMALS],
        .order = (enum vertex_order)values[SELECT_ORDER],
        .max_influences = values[SELECT_MAX_INFLUENCES],
        .instances = values[SELECT_INSTANCES],
        .pin = (enum pin_policy)values[SELECT_PIN],
        .cache = (enum cache_state)values[SELECT_CACHE],
        .max_isa = (skinlab_isa)values[SELECT_MAX_ISA],
    };
}

static bool expand_axis(const struct selection *sweep, const struct axis *axis, size_t *values,
                        GArray *jobs, struct error *error)
{
    if (axis == axes + G_N_ELEMENTS(axes)) {
        struct job job = make_job(values);
        g_array_append_val(jobs, job);
        return jobs->len <= MOST_GROUPS ||
               FAIL(error, "the selection has over %d combinations: shorten a list", MOST_GROUPS);
    }
    size_t *value = &values[axis->flag];
    g_auto(GStrv) list = selection_list(sweep, axis->flag);
    *value = axis->fallback;
    if (!*list)
        return expand_axis(sweep, axis + 1, values, jobs, error);
    for (char **text = list; *text; text++) {
        bool valid = axis->choices
                         ? selection_choice(axis->flag, *text, axis->choices, value, error)
                         : selection_count(axis->flag, *text, axis->most, value, error);
        if (!valid || !expand_axis(sweep, axis + 1, values, jobs, error))
            return false;
    }
    return true;
}

GArray *sweep_jobs(const struct selection *sweep, struct error *error)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(struct job));
    size_t values[SELECT_FLAG_COUNT] = {0};
    return expand_axis(sweep, axes, values, jobs, error) ? g_steal_pointer(&jobs) : NULL;
}

void job_to_keys(const struct job *job, struct case_keys *keys)
{
    keys->outputs = g_intern_static_string(outputs_names[job->outputs]);
    keys->layout = g_intern_static_string(layout_names[job->layout]);
    keys->normals = g_intern_static_string(normals_names[job->normals]);
    keys->order = g_intern_static_string(vertex_order_names[job->order]);
    keys->max_influences = job->max_influences;
    keys->instances = job->instances;
    keys->pin = g_intern_static_string(pin_policy_names[job->pin]);
    keys->cache = g_intern_static_string(cache_names[job->cache]);
    keys->max_isa = g_intern_static_string(isa_names[job->max_isa]);
}
