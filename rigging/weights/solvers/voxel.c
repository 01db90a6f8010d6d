/* Geodesic voxel binding (Dionne and de Lasa 2013): fill the mesh with voxels, and let each bone's
 * weight fall off with the length of the shortest path through them. How the triangles connect does
 * not matter, so it takes any mesh; parts closer than a voxel merge. */
#include "rigging/weights/shape/geodesics.h"
#include "rigging/weights/solver.h"

/* A human figure then has about 256 cells from head to toe, which parts its fingers. */
enum { USUAL_CELLS = 300000, USUAL_MOST_RESOLUTION = 256 };

struct job {
    const struct surface *surface;
    struct voxels voxels;
    size_t width;
    struct path *paths;
    struct weight_table *table;
};

/* A path ends with a straight step from one of the cells around the vertex. */
static void weigh_vertex(void *context, size_t v)
{
    const struct job *job = context;
    const struct voxels *voxels = &job->voxels;
    g_autofree struct path *best = g_new(struct path, job->width);
    for (size_t slot = 0; slot < job->width; slot++)
        best[slot] = (struct path){UINT32_MAX, INFINITY};

    vec3s point = job->surface->positions[v];
    int home = voxels_place(voxels, point);
    for (int n = 0; n < 27; n++) {
        int place = home + voxels_step(voxels, n);
        if (voxels->cells[place] < 0)
            continue;
        float step = glms_vec3_distance(point, voxels_centre(voxels, place)) / voxels->side;
        const struct path *row = job->paths + voxels->cells[place] * job->width;
        for (size_t slot = 0; slot < job->width; slot++)
            path_offer(best, job->width, (struct path){row[slot].bone, row[slot].length + step});
    }
    for (size_t slot = 0; slot < job->width && isfinite(best[slot].length); slot++)
        weight_table_add(job->table, v, best[slot].bone, falloff(best[slot].length));
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct job job = {.surface = problem->surface,
                      .width = MIN(table->width, problem->bones->count),
                      .table = table};
    size_t resolution = problem->resolution;
    if (resolution == 0)
        resolution = voxels_resolution_for(job.surface, USUAL_CELLS, USUAL_MOST_RESOLUTION);
    voxels_create(&job.voxels, job.surface, resolution);
    g_autofree struct path *paths = job.paths =
        geodesics_create(&job.voxels, problem->bones, job.width, problem->crew, error);
    if (paths)
        parallel_for(problem->crew, "weighing vertices", table->vertex_count, weigh_vertex, &job);
    voxels_free(&job.voxels);
    return paths != NULL;
}

const struct solver voxel_solver = {
    .summary.name = "voxel",
    .summary.description = "falloff with the shortest path through the body",
    .solve = solve,
};
