/* Each vertex copies the template's nearest vertex, once the template has been moved, turned and
 * scaled as one piece. Right for another mesh of the same character, and wrong wherever the two
 * differ in shape or pose. */
#include "rigging/weights/solvers/transfer.h"

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct surface *template = &problem->match->template->surface;
    g_autofree bool *weighted = g_new(bool, template->vertex_count);
    for (size_t v = 0; v < template->vertex_count; v++) {
        weighted[v] = problem->match->template->totals[v] > 0;
        template->positions[v] = similarity_apply(&problem->match->whole, template->positions[v]);
    }
    g_autoptr(Scene) vertices = scene_of_vertices(template, weighted, error);
    if (!vertices)
        return false;
    g_autofree struct closest *sources = find_closest(problem, vertices);
    transfer_weights(problem, sources, NULL, table);
    return true;
}

const struct solver nearest_solver = {
    .name = "nearest",
    .description = "a copy from the template's nearest vertex",
    .template = TEMPLATE_NEEDED,
    .keeps_ratios = true,
    .solve = solve,
};
