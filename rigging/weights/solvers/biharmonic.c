/* Bounded biharmonic weights (Jacobson et al. 2011), on voxels. Each bone's weight is the function
 * with the least squared Laplacian that is 1 on the bone, 0 on the others, and between 0 and 1
 * everywhere. The smoothest weights, the slowest solver, and blind to what is finer than a voxel.
 */
#include "rigging/weights/algebra/bounded.h"
#include "rigging/weights/shape/geodesics.h"
#include "rigging/weights/solver.h"

/* Time grows with about the square of the cells. A human figure gets a resolution of about 64. */
enum { USUAL_CELLS = 6000, USUAL_MOST_RESOLUTION = 96, MOST_CELLS = 200000 };

/* The first guess is that a bone has weight only where it is among this many nearest. */
enum { GUESS_WIDTH = 3 };

struct job {
    const struct problem *problem;
    struct voxels voxels;
    struct path *paths;
    struct sparse *energy;
    GArray **handles; /* each bone's cells */
    double *claims;   /* on each cell, by all bones */
    bool *fixed;
    struct weight_table *table;
    struct error *error;
    gint failed;
};

static struct sparse *bending_energy(const struct voxels *voxels)
{
    g_autofree struct edge *edges = g_new(struct edge, 3 * voxels->count);
    size_t count = 0;
    for (int cell = 0; cell < (int)voxels->count; cell++) {
        for (int k = 0; k < 3; k++) {
            int neighbour = voxels->cells[voxels->places[cell] + voxels->strides[k]];
            if (neighbour >= 0)
                edges[count++] = (struct edge){cell, neighbour, 1};
        }
    }
    g_autoptr(Sparse) laplacian = sparse_laplacian(voxels->count, edges, count);
    struct sparse *energy = sparse_bilaplacian(laplacian, NULL, 0);
    /* A part that holds no bone would be singular. This settles it at 0, and moves nothing else. */
    for (size_t cell = 0; cell < voxels->count; cell++)
        *sparse_diagonal(energy, cell) += 1e-11;
    return energy;
}

/* Bones that run through one cell share it, so none is left without a constraint. */
static double claim(struct bone_cell cell)
{
    return falloff(cell.distance + 0.5);
}

static void add_claims(const GArray *handle, double *claims)
{
    for (guint c = 0; c < handle->len; c++) {
        struct bone_cell cell = g_array_index(handle, struct bone_cell, c);
        claims[cell.cell] += claim(cell);
    }
}

/* Trilinear, among the cells that are solid. */
static double sample(const struct voxels *voxels, const double *values, vec3s point)
{
    int home = voxels_place(voxels, point);
    vec3s offset = glms_vec3_divs(glms_vec3_sub(point, voxels_centre(voxels, home)), voxels->side);
    double sum = 0, total = 0;
    for (int corner = 0; corner < 8; corner++) {
        int place = home;
        double share = 1;
        for (int k = 0; k < 3; k++) {
            bool across = corner >> k & 1;
            place += across * (offset.raw[k] < 0 ? -1 : 1) * voxels->strides[k];
            share *= across ? fabsf(offset.raw[k]) : 1 - fabsf(offset.raw[k]);
        }
        if (voxels->cells[place] >= 0) {
            sum += share * values[voxels->cells[place]];
            total += share;
        }
    }
    return sum / total;
}

static void solve_bone(void *context, size_t bone)
{
    struct job *job = context;
    if (g_atomic_int_get(&job->failed))
        return;
    g_autofree double *values = g_new0(double, job->voxels.count);
    add_claims(job->handles[bone], values);
    for (size_t cell = 0; cell < job->voxels.count; cell++) {
        if (job->fixed[cell])
            values[cell] /= job->claims[cell];
        for (size_t slot = 0; slot < GUESS_WIDTH && !job->fixed[cell]; slot++)
            if (job->paths[cell * GUESS_WIDTH + slot].bone == bone)
                values[cell] = 0.5;
    }
    struct error error;
    if (!bounded_minimise(job->energy, job->fixed, values, &error)) {
        if (g_atomic_int_compare_and_exchange(&job->failed, false, true))
            *job->error = error;
        return;
    }
    const struct surface *surface = job->problem->surface;
    g_autofree double *weights = g_new(double, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++)
        weights[v] = sample(&job->voxels, values, surface->positions[v]);
    weight_table_add_bone(job->table, bone, weights);
}

static bool solve_on_voxels(struct job *job)
{
    const struct bones *bones = job->problem->bones;
    size_t cells = job->voxels.count;
    if (cells > MOST_CELLS)
        return FAIL(job->error, "biharmonic takes up to %d voxels, not %zu: lower --resolution",
                    MOST_CELLS, cells);
    g_autofree struct path *paths = job->paths =
        geodesics_create(&job->voxels, bones, GUESS_WIDTH, job->problem->crew, job->error);
    if (!paths)
        return false;
    job->energy = bending_energy(&job->voxels);
    g_autofree double *claims = job->claims = g_new0(double, cells);
    g_autofree bool *fixed = job->fixed = g_new(bool, cells);
    g_autofree GArray **handles = job->handles = g_new(GArray *, bones->count);
    for (size_t b = 0; b < bones->count; b++)
        add_claims(handles[b] = bone_cells(&job->voxels, &bones->list[b]), claims);
    for (size_t cell = 0; cell < cells; cell++)
        fixed[cell] = claims[cell] > 0;

    parallel_for(job->problem->crew, "solving for each bone", bones->count, solve_bone, job);
    for (size_t b = 0; b < bones->count; b++)
        g_array_unref(handles[b]);
    sparse_free(job->energy);
    return !job->failed;
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct job job = {.problem = problem, .table = table, .error = error};
    size_t resolution = problem->resolution;
    if (resolution == 0)
        resolution = voxels_resolution_for(problem->surface, USUAL_CELLS, USUAL_MOST_RESOLUTION);
    voxels_create(&job.voxels, problem->surface, resolution);
    bool solved = solve_on_voxels(&job);
    voxels_free(&job.voxels);
    return solved;
}

const struct solver biharmonic_solver = {
    .summary.name = "biharmonic",
    .summary.description = "bounded biharmonic weights, on voxels",
    .solve = solve,
};
