/* Each bone weighs 1 / d^4, for the straight distance d to it. It needs no triangles, and so cannot
 * tell a neighbouring finger from the right one. */
#include "rigging/weights/solver.h"

struct job {
    const struct problem *problem;
    struct weight_table *table;
};

static void weigh_vertex(void *context, size_t v)
{
    const struct job *job = context;
    const struct bones *bones = job->problem->bones;
    vec3s point = job->problem->surface->positions[v];
    for (size_t b = 0; b < bones->count; b++)
        weight_table_add(job->table, v, b, falloff(bone_distance(&bones->list[b], point)));
}

static bool solve(const struct problem *problem, struct weight_table *table,
                  G_GNUC_UNUSED struct error *error)
{
    struct job job = {problem, table};
    parallel_for(problem->crew, "measuring distances", table->vertex_count, weigh_vertex, &job);
    return true;
}

const struct solver distance_solver = {
    .summary.name = "distance",
    .summary.description = "falloff with the straight distance to each bone",
    .solve = solve,
};
