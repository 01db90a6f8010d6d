/* Geodesic voxel binding (Dionne and de Lasa 2013): fill the mesh with voxels, and let each bone's
 * weight fall off with the length of the shortest path through them. How the triangles connect does
 * not matter, so it takes any mesh; parts closer than a voxel merge. */
#include "rigging/weights/shape/geodesics.h"
#include "rigging/weights/solvers/solver.h"

/* A human figure then has about 256 cells from head to toe, which parts its fingers. */
enum { USUAL_CELLS = 300000, USUAL_MOST_RESOLUTION = 256 };

/* A path ends with a straight step from one of the cells around the vertex. */
static void weigh_vertex(const struct voxels *voxels, const struct path *paths, size_t width,
                         vec3s point, size_t v, struct weight_table *table)
{
    g_autofree struct path *best = g_new(struct path, width);
    for (size_t slot = 0; slot < width; slot++)
        best[slot] = (struct path){UINT32_MAX, INFINITY};
    int home = voxels_place(voxels, point);
    for (int n = 0; n < 27; n++) {
        int place = home + voxels_step(voxels, n);
        if (voxels->cells[place] < 0)
            continue;
        float step = glms_vec3_distance(point, voxels_centre(voxels, place)) / voxels->side;
        const struct path *row = paths + voxels->cells[place] * width;
        for (size_t slot = 0; slot < width; slot++)
            path_offer(best, width, (struct path){row[slot].bone, row[slot].length + step});
    }
    for (size_t slot = 0; slot < width && isfinite(best[slot].length); slot++)
        weight_table_add(table, v, best[slot].bone, falloff(best[slot].length));
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct voxels voxels =
        voxels_create(problem->surface, problem->resolution, USUAL_CELLS, USUAL_MOST_RESOLUTION);
    size_t width = MIN(table->width, problem->bones->count);
    g_autofree struct path *paths =
        geodesics_create(&voxels, problem->bones, width, problem->crew, error);
    size_t count = paths ? table->vertex_count : 0;
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic, 64)
    for (size_t v = 0; v < count; v++)
        weigh_vertex(&voxels, paths, width, problem->surface->positions[v], v, table);
    voxels_free(&voxels);
    return paths != NULL;
}

const struct solver voxel_solver = {
    .name = "voxel",
    .description = "falloff with the shortest path through the body",
    .repairs_head = true,
    .solve = solve,
};
