/* Robust skin weight transfer by inpainting (Abdrashitov et al. 2023). The template is warped onto
 * the target's skeleton. A vertex copies the closest point of it where the two surfaces agree, and
 * the weights of the others are those that bend least between. */
#include "rigging/weights/solvers/transfer.h"
#include "rigging/weights/templates/girth.h"

/* The surfaces agree within this share of the diagonal, and 30 degrees. */
static const float most_distance = 0.05f, least_cosine = 0.8660254f;

static bool agrees(const struct surface *template, const struct closest *source, vec3s normal)
{
    if (source->distance > most_distance)
        return false;
    vec3s there = {0};
    for (int k = 0; k < 3; k++)
        there = add_scaled(there, template->normals[source->corners[k]], source->shares[k]);
    return glms_vec3_dot(there, normal) > least_cosine * glms_vec3_norm(there);
}

/* An island with no match has nothing to be filled from, and is left without weight. */
static bool *choose_unknowns(const struct problem *problem, struct closest *sources)
{
    const struct surface *surface = problem->surface;
    bool *unknown = g_new(bool, surface->vertex_count), any_matched = false;
    g_autofree bool *island_matched = g_new0(bool, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++) {
        unknown[v] = !agrees(&problem->match->template->surface, &sources[v], surface->normals[v]);
        island_matched[surface->islands[v]] |= !unknown[v];
        any_matched |= !unknown[v];
    }
    if (!any_matched)
        problem->warn("the template matches the mesh nowhere, so every vertex copies its closest "
                      "point; --solver voxel may do better");
    for (size_t v = 0; v < surface->vertex_count; v++) {
        if (unknown[v] && any_matched)
            sources[v].distance = INFINITY;
        unknown[v] &= island_matched[surface->islands[v]];
    }
    return unknown;
}

/* Warps the template from its `rest` positions, and finds the closest points; or returns NULL. */
static struct closest *try_warp(const struct problem *problem, const vec3s *rest,
                                const struct placement *placements, struct error *error)
{
    struct figure *template = problem->match->template;
    memcpy(template->surface.positions, rest, template->surface.vertex_count * sizeof *rest);
    warp_surface(template, placements);
    g_autoptr(Scene) warped = scene_of_triangles(&template->surface, error);
    return warped ? find_closest(problem, warped) : NULL;
}

static double mean_distance(const struct surface *surface, const struct closest *sources)
{
    double sum = 0, area = 0;
    for (size_t v = 0; v < surface->vertex_count; v++) {
        sum += surface->areas[v] * sources[v].distance;
        area += surface->areas[v];
    }
    return sum / area;
}

/* The skeleton says how long each part is, but not how thick. Measuring that misleads on a mesh
 * that is only part of a body, such as a coat, so it counts only if it helps a lot. */
static struct closest *closest_on_warped(const struct problem *problem, struct error *error)
{
    const struct template_match *match = problem->match;
    const struct surface *surface = &match->template->surface;
    g_autofree vec3s *rest = g_memdup2(surface->positions, surface->vertex_count * sizeof *rest);
    g_autofree struct placement *plain =
        warp_skeleton(&match->template->bones, match->goals, &match->whole);
    g_autofree struct placement *fleshed = with_target_girths(match, plain);
    g_autofree struct closest *on_fleshed = try_warp(problem, rest, fleshed, error);
    g_autofree struct closest *on_plain = on_fleshed ? try_warp(problem, rest, plain, error) : NULL;
    if (on_plain && mean_distance(problem->surface, on_fleshed) <
                        0.7 * mean_distance(problem->surface, on_plain))
        return try_warp(problem, rest, fleshed, error);
    return g_steal_pointer(&on_plain);
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    if (problem->match->template->surface.triangle_count == 0)
        return FAIL(error, "the template has no faces: try --solver nearest");
    g_autofree struct closest *sources = closest_on_warped(problem, error);
    if (!sources)
        return false;
    g_autofree bool *unknown = choose_unknowns(problem, sources);
    g_autoptr(Sparse) laplacian = surface_laplacian(problem->surface);
    g_autoptr(Sparse) energy =
        sparse_bilaplacian(laplacian, problem->surface->areas, INPAINTING_TENSION);
    g_autoptr(Factor) fill = factor_create(energy, unknown, error);
    if (fill)
        transfer_weights(problem, sources, fill, table);
    return fill != NULL;
}

const struct solver template_solver = {
    .name = "template",
    .description = "a warped template's weights where it matches, filled in smoothly",
    .template = TEMPLATE_NEEDED,
    .repairs_head = true,
    .solve = solve,
};
