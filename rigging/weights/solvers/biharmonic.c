/* Bounded biharmonic weights (Jacobson et al. 2011), on voxels. Each bone's weight is the function
 * with the least squared Laplacian that is 1 on the bone, 0 on the others, and between 0 and 1
 * everywhere. The smoothest weights, the slowest solver, and blind to what is finer than a voxel.
 */
#include "rigging/weights/algebra/bounded.h"
#include "rigging/weights/shape/geodesics.h"
#include "rigging/weights/solvers/solver.h"

/* Time grows with about the square of the cells. A human figure gets a resolution of about 64. */
enum { USUAL_CELLS = 6000, USUAL_MOST_RESOLUTION = 96, MOST_CELLS = 200000 };

/* A thick body costs far more to factorise than a slender one of as many cells, so it gets fewer:
 * as many as take these multiplications. */
static const double usual_work = 5e7;

/* The first guess is that a bone has weight only where it is among this many nearest. */
enum { GUESS_WIDTH = 3 };

/* What the solves of all bones share. */
struct solid {
    struct voxels voxels;
    struct path *paths;
    struct sparse *energy;
    GArray **handles; /* each bone's cells */
    double *claims;   /* on each cell, by all bones */
    bool *fixed;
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

static bool solve_bone(const struct solid *solid, const struct surface *surface, size_t bone,
                       struct weight_table *table, struct error *error)
{
    g_autofree double *values = g_new0(double, solid->voxels.count);
    add_claims(solid->handles[bone], values);
    for (size_t cell = 0; cell < solid->voxels.count; cell++) {
        if (solid->fixed[cell])
            values[cell] /= solid->claims[cell];
        for (size_t slot = 0; slot < GUESS_WIDTH && !solid->fixed[cell]; slot++)
            if (solid->paths[cell * GUESS_WIDTH + slot].bone == bone)
                values[cell] = 0.5;
    }
    if (!bounded_minimise(solid->energy, solid->fixed, values, error))
        return false;
    g_autofree double *weights = g_new(double, surface->vertex_count);
    for (size_t v = 0; v < surface->vertex_count; v++)
        weights[v] = sample(&solid->voxels, values, surface->positions[v]);
    weight_table_add_bone(table, bone, weights);
    return true;
}

static bool solve_bones(const struct problem *problem, struct solid *solid,
                        struct weight_table *table, struct error *error)
{
    const struct bones *bones = problem->bones;
    size_t cells = solid->voxels.count;
    g_autoptr(Sparse) energy = bending_energy(&solid->voxels);
    solid->energy = energy;
    g_autofree double *claims = solid->claims = g_new0(double, cells);
    g_autofree bool *fixed = solid->fixed = g_new(bool, cells);
    g_autofree GArray **handles = solid->handles = g_new(GArray *, bones->count);
    for (size_t b = 0; b < bones->count; b++)
        add_claims(handles[b] = bone_cells(&solid->voxels, &bones->list[b]), claims);
    for (size_t cell = 0; cell < cells; cell++)
        fixed[cell] = claims[cell] > 0;

    bool solved = true;
#pragma omp parallel for num_threads(problem->crew.threads) schedule(dynamic) reduction(&& : solved)
    for (size_t b = 0; b < bones->count; b++) {
        crew_report(problem->crew, "solving for each bone", b, bones->count);
        struct error own;
        if (solved && !(solved = solve_bone(solid, problem->surface, b, table, &own))) {
#pragma omp critical(failure)
            *error = own;
        }
        g_array_unref(handles[b]);
    }
    return solved;
}

static struct voxels usual_voxels(const struct surface *surface)
{
    struct voxels voxels = voxels_create(surface, 0, USUAL_CELLS, USUAL_MOST_RESOLUTION);
    g_autoptr(Sparse) energy = bending_energy(&voxels);
    struct error too_large;
    g_autoptr(Factor) whole = factor_create(energy, NULL, &too_large);
    double excess = whole ? factor_work(whole) / usual_work : 1;
    if (excess <= 1)
        return voxels;
    voxels_free(&voxels);
    return voxels_create(surface, 0, (size_t)(USUAL_CELLS / sqrt(excess)), USUAL_MOST_RESOLUTION);
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct solid solid = {.voxels = problem->resolution
                                        ? voxels_create(problem->surface, problem->resolution, 0, 0)
                                        : usual_voxels(problem->surface)};
    bool solved = (solid.voxels.count <= MOST_CELLS ||
                   FAIL(error, "biharmonic takes up to %d voxels, not %zu: lower --resolution",
                        MOST_CELLS, solid.voxels.count)) &&
                  (solid.paths = geodesics_create(&solid.voxels, problem->bones, GUESS_WIDTH,
                                                  problem->crew, error)) &&
                  solve_bones(problem, &solid, table, error);
    g_free(solid.paths);
    voxels_free(&solid.voxels);
    return solved;
}

const struct solver biharmonic_solver = {
    .name = "biharmonic",
    .description = "bounded biharmonic weights, on voxels",
    .repairs_head = true,
    .solve = solve,
};
