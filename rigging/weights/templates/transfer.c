#include "rigging/weights/templates/transfer.h"

struct search {
    const struct surface *target;
    const struct scene *template;
    struct closest *found;
};

static void find_one(void *context, size_t v)
{
    struct search *search = context;
    search->found[v] = scene_closest(search->template, search->target->positions[v]);
}

struct closest *find_closest(const struct problem *problem, const struct scene *template)
{
    size_t count = problem->surface->vertex_count;
    struct search search = {problem->surface, template, g_new(struct closest, count)};
    parallel_for(problem->crew, "searching the template", count, find_one, &search);
    return search.found;
}

struct job {
    const struct problem *problem;
    const struct closest *sources;
    const struct factor *fill;
    struct weight_table *table;
};

/* The group's weight at each vertex of the template, for g_free. */
static double *template_weights(const struct template_match *match, int32_t group)
{
    const struct rig *rig = match->template->rig;
    const struct surface *surface = &match->template->surface;
    double *weights = g_new0(double, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        const uint32_t *offsets = rig->influence_offsets + surface->originals[v];
        for (uint32_t i = offsets[0]; i < offsets[1] && match->template->totals[v] > 0; i++)
            if (match->template_groups[rig->influence_joints[i]] == group)
                weights[v] += rig->influence_weights[i] / match->template->totals[v];
    }
    return weights;
}

/* Among several bones, by their distance. */
static void share_out(const struct job *job, const GArray *members, const double *weights)
{
    const struct bone *bones = job->problem->bones->list;
    g_autofree double *shares = g_new(double, members->len);
    g_mutex_lock(&job->table->lock);
    for (size_t v = 0; v < job->table->vertex_count; v++) {
        if (weights[v] <= 0)
            continue;
        double total = 0;
        for (guint m = 0; m < members->len; m++)
            total += shares[m] = falloff(bone_distance(&bones[g_array_index(members, size_t, m)],
                                                       job->problem->surface->positions[v]));
        for (guint m = 0; m < members->len; m++)
            weight_table_add(job->table, v, g_array_index(members, size_t, m),
                             MIN(weights[v], 1) * shares[m] / total);
    }
    g_mutex_unlock(&job->table->lock);
}

static void transfer_group(void *context, size_t group)
{
    const struct job *job = context;
    const struct template_match *match = job->problem->match;
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(size_t));
    for (size_t b = 0; b < job->problem->bones->count; b++)
        if (match->target_groups[job->problem->bones->list[b].joint] == (int32_t)group)
            g_array_append_val(members, b);
    if (members->len == 0)
        return;

    g_autofree double *given = template_weights(match, (int32_t)group);
    g_autofree double *weights = g_new0(double, job->table->vertex_count);
    for (size_t v = 0; v < job->table->vertex_count; v++)
        for (int k = 0; k < 3 && isfinite(job->sources[v].distance); k++)
            weights[v] += job->sources[v].shares[k] * given[job->sources[v].corners[k]];
    if (job->fill)
        factor_solve(job->fill, NULL, weights);
    share_out(job, members, weights);
}

void transfer_weights(const struct problem *problem, const struct closest *sources,
                      const struct factor *fill, struct weight_table *table)
{
    struct job job = {problem, sources, fill, table};
    parallel_for(problem->crew, "copying weights", problem->bones->joint_count, transfer_group,
                 &job);
}
