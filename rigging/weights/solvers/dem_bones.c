/* Smooth skinning decomposition with rigid bones (Le and Deng 2012): the weights that best
 * reproduce example frames. Sparse convex least squares for each vertex alternates with a rigid fit
 * of each bone; where the frames come with their poses, the bones are fixed and one pass is all. */
#include "rigging/weights/algebra/dense.h"
#include "rigging/weights/algebra/simplex.h"
#include "rigging/weights/solvers/examples.h"
#include "rigging/weights/solvers/solver.h"

enum { ROUNDS = 15, PASSES = 5 };

struct member {
    uint32_t vertex;
    float weight;
};

struct decomposition {
    const struct problem *problem;
    const struct examples *examples;
    struct affine *skins;
    struct weight_table *table;
    GArray **members; /* of each bone */
    bool first_fit;
};

static void skin_point(const struct affine *skin, vec3s point, double result[3])
{
    double rest[3];
    vector_load(point.raw, rest);
    affine_apply(skin, rest, 1, result);
}

/* Weights sum to 1, so the error of a blend is the same blend of each bone's own error. */
static void fit_vertex(const struct decomposition *state, size_t v)
{
    size_t bones = state->problem->bones->count, frames = state->examples->count;
    g_autofree double *errors = g_new(double, 3 * frames * bones);
    for (size_t frame = 0; frame < frames; frame++) {
        double example[3];
        vector_load(state->examples->positions[frame * state->table->vertex_count + v].raw,
                    example);
        for (size_t b = 0; b < bones; b++) {
            double *error = errors + 3 * (b * frames + frame);
            skin_point(&state->skins[frame * bones + b], state->problem->surface->positions[v],
                       error);
            vector_add_scaled(error, -1, example);
        }
    }
    struct mix mix = shortest_mix(errors, bones, 3 * frames, state->table->width - 1);
    memset(weight_row(state->table, v), 0, state->table->width * sizeof(struct influence));
    for (size_t m = 0; m < mix.count; m++)
        weight_table_add(state->table, v, mix.members[m], mix.shares[m]);
}

static void fit_vertices(const struct decomposition *state, struct crew crew)
{
#pragma omp parallel for num_threads(crew.threads) schedule(dynamic, 64)
    for (size_t v = 0; v < state->table->vertex_count; v++) {
        crew_report(crew, "fitting weights", v, state->table->vertex_count);
        fit_vertex(state, v);
    }
}

/* What is left of the example for this bone to make, once the others have done their part. Before
 * they have been fitted, they are taken to move the vertex exactly. */
static void remainder_for(const struct decomposition *state, size_t frame, size_t bone, uint32_t v,
                          double left[3])
{
    double example[3];
    vector_load(state->examples->positions[frame * state->table->vertex_count + v].raw, example);
    memcpy(left, example, sizeof example);
    for (const struct influence *other = weight_row(state->table, v); other->weight > 0; other++) {
        if (other->bone == bone)
            continue;
        double moved[3];
        if (!state->first_fit)
            skin_point(&state->skins[frame * state->problem->bones->count + other->bone],
                       state->problem->surface->positions[v], moved);
        vector_add_scaled(left, -other->weight, state->first_fit ? example : moved);
    }
}

static void fit_bone(const struct decomposition *state, size_t frame, size_t bone)
{
    const GArray *members = state->members[bone];
    struct affine covariance = {0};
    double rest_sum[3] = {0}, left_sum[3] = {0}, total = 0;
    for (guint m = 0; m < members->len; m++) {
        struct member member = g_array_index(members, struct member, m);
        double rest[3], left[3], square = (double)member.weight * member.weight;
        vector_load(state->problem->surface->positions[member.vertex].raw, rest);
        remainder_for(state, frame, bone, member.vertex, left);
        covariance_add(&covariance, member.weight, rest, left);
        vector_add_scaled(rest_sum, square, rest);
        vector_add_scaled(left_sum, member.weight, left);
        total += square;
    }
    if (total == 0)
        return;
    covariance_add(&covariance, -1 / total, rest_sum, left_sum);
    struct affine *skin = &state->skins[frame * state->problem->bones->count + bone];
    *skin = best_rotation(covariance);
    double turned_sum[3];
    affine_apply(skin, rest_sum, 0, turned_sum);
    for (int k = 0; k < 3; k++)
        skin->columns[3][k] = (left_sum[k] - turned_sum[k]) / total;
}

static void fit_bones(struct decomposition *state)
{
    size_t bones = state->problem->bones->count;
    g_autofree GArray **members = state->members = g_new(GArray *, bones);
    for (size_t b = 0; b < bones; b++)
        members[b] = g_array_new(false, false, sizeof(struct member));
    for (uint32_t v = 0; v < state->table->vertex_count; v++) {
        for (const struct influence *in = weight_row(state->table, v); in->weight > 0; in++) {
            struct member member = {v, in->weight};
            g_array_append_val(members[in->bone], member);
        }
    }
#pragma omp parallel for num_threads(state->problem->crew.threads) schedule(dynamic)
    for (size_t frame = 0; frame < state->examples->count; frame++)
        for (int pass = 0; pass < (state->first_fit ? 1 : PASSES); pass++)
            for (size_t bone = 0; bone < bones; bone++)
                fit_bone(state, frame, bone);
    for (size_t b = 0; b < bones; b++)
        g_array_unref(members[b]);
}

/* Starts from the weights in the table. */
static void alternate(struct decomposition *state)
{
    struct crew crew = state->problem->crew, silent = {.threads = crew.threads};
    size_t count = state->examples->count * state->problem->bones->count;
    state->skins = g_new0(struct affine, count);
    for (int round = 0; round < ROUNDS; round++) {
        state->first_fit = round == 0;
        fit_bones(state);
        if (round > 0)
            fit_vertices(state, silent);
        crew_report(crew, "fitting bones and weights", round + 1, ROUNDS);
    }
    g_free(state->skins);
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct decomposition state = {
        .problem = problem, .examples = problem->examples, .table = table};
    if (!dense_load(error))
        return false;
    const struct solver *start = problem->match ? &template_solver : &heat_solver;
    if (!state.examples || !state.examples->skins) {
        if (!start->solve(problem, table, error))
            return false;
        weight_table_finish(table, true);
    }
    g_autoptr(Examples) generated = NULL;
    if (!state.examples) {
        problem->warn(
            "without --frames, dem-bones learns from poses of the %s weights, and can do "
            "little better than they; poses of the rig's own weights would teach it nothing",
            start->name);
        state.examples = generated =
            examples_generate(problem->surface, problem->bones, table, error);
        if (!generated)
            return false;
    }
    state.skins = state.examples->skins;
    if (state.skins)
        fit_vertices(&state, problem->crew);
    else
        alternate(&state);
    return true;
}

const struct solver dem_bones_solver = {
    .name = "dem-bones",
    .description = "the best fit to example frames (experimental)",
    .template = TEMPLATE_OPTIONAL,
    .takes_frames = true,
    .solve = solve,
};
