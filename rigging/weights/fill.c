/* A hole in the weights is filled with the harmonic blend of its rim, which stays between the rim's
 * values. A loose part with no weight at all copies the nearest vertices that have some. */
#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/weights/shape/scene.h"
#include "rigging/weights/weights.h"

/* For each vertex of the surface, the rig's vertex whose weights it has; or -1 in a hole. */
static int64_t *find_donors(const struct rig *rig, const struct surface *surface,
                            struct error *error)
{
    g_autofree int64_t *donors = g_new(int64_t, surface->vertex_count);
    g_autofree bool *weighted = g_new0(bool, surface->vertex_count);
    g_autofree bool *reached = g_new0(bool, surface->vertex_count); /* by island */
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        uint32_t v = surface->welded[vertex];
        if (!weighted[v])
            donors[v] = (weighted[v] = weight_sum(rig, vertex) > 0) ? (int64_t)vertex : -1;
        reached[surface->islands[v]] |= weighted[v];
    }
    if (!memchr(weighted, true, surface->vertex_count)) {
        error_set(error, "no vertex has a weight to fill from: use `skinlab rig bind`");
        return NULL;
    }
    g_autoptr(Scene) vertices = scene_of_vertices(surface, weighted, error);
    for (size_t v = 0; vertices && v < surface->vertex_count; v++)
        if (!reached[surface->islands[v]])
            donors[v] = donors[scene_closest(vertices, surface->positions[v]).corners[0]];
    return vertices ? g_steal_pointer(&donors) : NULL;
}

/* The table's bones are the rig's joints. */
static bool fill_holes(const struct rig *rig, const struct surface *surface, const int64_t *donors,
                       struct weight_table *table, struct error *error)
{
    g_autofree bool *hole = g_new(bool, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++)
        hole[v] = donors[v] < 0;
    g_autoptr(Sparse) laplacian = surface_laplacian(surface);
    g_autoptr(Factor) fill = factor_create(laplacian, hole, error);
    g_autofree bool *used = joints_in_use(rig);
    g_autofree bool *one = g_new0(bool, rig->joint_count);
    g_autofree double *weights = g_new(double, surface->vertex_count);
    for (size_t joint = 0; fill && joint < rig->joint_count; joint++) {
        if (!used[joint])
            continue;
        one[joint] = true;
        for (size_t v = 0; v < surface->vertex_count; v++)
            weights[v] = hole[v] ? 0 : weight_share(rig, (size_t)donors[v], one);
        one[joint] = false;
        factor_solve(fill, NULL, weights);
        weight_table_add_bone(table, joint, weights);
    }
    weight_table_finish(table, false);
    return fill != NULL;
}

bool fill_weights(struct rig *rig, const uint32_t *welds, struct error *error)
{
    struct surface surface;
    struct weight_table table = {0};
    struct weight_edit edit = weight_edit_start(rig);
    struct blend blend = blend_create(rig);
    g_autofree int64_t *donors = NULL;
    bool ok = surface_from_rig(&surface, rig, welds, error) &&
              (donors = find_donors(rig, &surface, error)) &&
              weight_table_create(&table, surface.vertex_count, edit.most + 1, error) &&
              fill_holes(rig, &surface, donors, &table, error);
    for (uint32_t vertex = 0; ok && vertex < rig->vertex_count; vertex++) {
        if (weight_sum(rig, vertex) > 0)
            continue;
        for (const struct influence *i = weight_row(&table, surface.welded[vertex]); i->weight > 0;
             i++)
            blend_add(&blend, i->bone, i->weight);
        weight_edit_set(&edit, &vertex, 1, &blend);
        blend_clear(&blend);
    }
    weight_edit_finish(&edit);
    blend_free(&blend);
    g_free(table.influences);
    surface_clear(&surface);
    return ok;
}
