#include "rigging/weights/solvers/transfer.h"

struct closest *find_closest(const struct problem *problem, const struct scene *template)
{
    size_t count = problem->surface->vertex_count;
    struct closest *found = g_new(struct closest, count);
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic, 64)
    for (size_t v = 0; v < count; v++) {
        crew_report(problem->crew, "searching the template", v, count);
        found[v] = scene_closest(template, problem->surface->positions[v]);
    }
    return found;
}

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
static void share_out(const struct problem *problem, const GArray *members, const double *weights,
                      struct weight_table *table)
{
    const struct bone *bones = problem->bones->list;
    g_autofree double *shares = g_new(double, members->len);
#pragma omp critical(weight_table)
    for (size_t v = 0; v < table->vertex_count; v++) {
        if (weights[v] <= 0)
            continue;
        double total = 0;
        for (guint m = 0; m < members->len; m++)
            total += shares[m] = falloff(bone_distance(&bones[g_array_index(members, size_t, m)],
                                                       problem->surface->positions[v]));
        for (guint m = 0; m < members->len; m++)
            weight_table_add(table, v, g_array_index(members, size_t, m),
                             MIN(weights[v], 1) * shares[m] / total);
    }
}

static void transfer_group(const struct problem *problem, const struct closest *sources,
                           const struct factor *fill, size_t group, struct weight_table *table)
{
    const struct template_match *match = problem->match;
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(size_t));
    for (size_t b = 0; b < problem->bones->count; b++)
        if (match->target_groups[problem->bones->list[b].joint] == (int32_t)group)
            g_array_append_val(members, b);
    if (members->len == 0)
        return;

    g_autofree double *given = template_weights(match, (int32_t)group);
    g_autofree double *weights = g_new0(double, table->vertex_count);
    for (size_t v = 0; v < table->vertex_count; v++)
        for (int k = 0; k < 3 && isfinite(sources[v].distance); k++)
            weights[v] += sources[v].shares[k] * given[sources[v].corners[k]];
    if (fill)
        factor_solve(fill, NULL, weights);
    share_out(problem, members, weights, table);
}

void transfer_weights(const struct problem *problem, const struct closest *sources,
                      const struct factor *fill, struct weight_table *table)
{
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic)
    for (size_t group = 0; group < problem->bones->joint_count; group++) {
        crew_report(problem->crew, "copying weights", group, problem->bones->joint_count);
        transfer_group(problem, sources, fill, group, table);
    }
}
