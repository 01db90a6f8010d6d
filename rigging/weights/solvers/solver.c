#include "rigging/weights/solvers/solver.h"

#include "rigging/weights/shape/scene.h"

#include <string.h>

const struct solver *const solvers[] = {
    &distance_solver, &voxel_solver,    &heat_solver,      &biharmonic_solver,
    &nearest_solver,  &template_solver, &dem_bones_solver, NULL,
};

/* Loose parts that a solver could not reach ride on the nearest part that it could. */
static bool fill_unweighted(const struct problem *problem, struct weight_table *table,
                            struct error *error)
{
    const struct surface *surface = problem->surface;
    g_autofree bool *weighted = g_new(bool, surface->vertex_count);
    size_t count = 0;
    for (size_t v = 0; v < surface->vertex_count; v++)
        count += weighted[v] = weight_row(table, v)->weight > 0;
    if (count == surface->vertex_count)
        return true;
    if (count == 0)
        return FAIL(error, "no vertex could be weighted: are the mesh and the skeleton in the "
                           "same place, and in the same unit?");
    g_autoptr(Scene) vertices = scene_of_vertices(surface, weighted, error);
    if (!vertices)
        return false;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        if (weighted[v])
            continue;
        uint32_t donor = scene_closest(vertices, surface->positions[v]).corners[0];
        memcpy(weight_row(table, v), weight_row(table, donor),
               table->width * sizeof *table->influences);
    }
    return true;
}

bool solver_run(const struct solver *solver, const struct problem *problem,
                struct weight_table *table, struct error *error)
{
    size_t most = MIN(problem->max_influences, problem->bones->count);
    if (!weight_table_create(table, problem->surface->vertex_count, most + 1, error) ||
        !solver->solve(problem, table, error))
        return false;
    weight_table_finish(table, !solver->keeps_ratios);
    return fill_unweighted(problem, table, error);
}
