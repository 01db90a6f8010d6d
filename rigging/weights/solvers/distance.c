/* Each bone weighs 1 / d^4, for the straight distance d to it. It needs no triangles, and so cannot
 * tell a neighbouring finger from the right one. */
#include "rigging/weights/solvers/solver.h"

static bool solve(const struct problem *problem, struct weight_table *table,
                  G_GNUC_UNUSED struct error *error)
{
    const struct bones *bones = problem->bones;
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic, 64)
    for (size_t v = 0; v < table->vertex_count; v++) {
        crew_report(problem->crew, "measuring distances", v, table->vertex_count);
        vec3s point = problem->surface->positions[v];
        for (size_t b = 0; b < bones->count; b++)
            weight_table_add(table, v, b, falloff(bone_distance(&bones->list[b], point)));
    }
    return true;
}

const struct solver distance_solver = {
    .name = "distance",
    .description = "falloff with the straight distance to each bone",
    .solve = solve,
};
