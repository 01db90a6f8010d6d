/* Smooth skinning decomposition with rigid bones (Le and Deng 2012): the weights that best
 * reproduce example frames. Sparse convex least squares for each vertex alternates with a rigid fit
 * of each bone; where the frames come with their poses, the bones are fixed and one pass is all. */
#include "rigging/weights/algebra/dense.h"
#include "rigging/weights/algebra/simplex.h"
#include "rigging/weights/examples.h"
#include "rigging/weights/solver.h"

enum { ROUNDS = 15, SWEEPS = 5 };

struct member {
    uint32_t vertex;
    float weight;
};

struct job {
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
static void fit_vertex(void *context, size_t v)
{
    const struct job *job = context;
    size_t bones = job->problem->bones->count, frames = job->examples->count;
    g_autofree double *errors = g_new(double, 3 * frames * bones);
    for (size_t frame = 0; frame < frames; frame++) {
        double example[3];
        vector_load(job->examples->positions[frame * job->table->vertex_count + v].raw, example);
        for (size_t b = 0; b < bones; b++) {
            double *error = errors + 3 * (b * frames + frame);
            skin_point(&job->skins[frame * bones + b], job->problem->surface->positions[v], error);
            vector_add_scaled(error, -1, example);
        }
    }
    struct mix mix = shortest_mix(errors, bones, 3 * frames, job->table->width - 1);
    memset(weight_row(job->table, v), 0, job->table->width * sizeof(struct influence));
    for (size_t m = 0; m < mix.count; m++)
        weight_table_add(job->table, v, mix.members[m], mix.shares[m]);
}

/* What is left of the example for this bone to make, once the others have done their part. Before
 * they have been fitted, they are taken to move the vertex exactly. */
static void remainder_for(const struct job *job, size_t frame, size_t bone, uint32_t v,
                          double left[3])
{
    double example[3];
    vector_load(job->examples->positions[frame * job->table->vertex_count + v].raw, example);
    memcpy(left, example, sizeof example);
    for (const struct influence *other = weight_row(job->table, v); other->weight > 0; other++) {
        if (other->bone == bone)
            continue;
        double moved[3];
        if (!job->first_fit)
            skin_point(&job->skins[frame * job->problem->bones->count + other->bone],
                       job->problem->surface->positions[v], moved);
        vector_add_scaled(left, -other->weight, job->first_fit ? example : moved);
    }
}

static void fit_bone(const struct job *job, size_t frame, size_t bone)
{
    const GArray *members = job->members[bone];
    struct affine covariance = {0};
    double rest_sum[3] = {0}, left_sum[3] = {0}, total = 0;
    for (guint m = 0; m < members->len; m++) {
        struct member member = g_array_index(members, struct member, m);
        double rest[3], left[3], square = (double)member.weight * member.weight;
        vector_load(job->problem->surface->positions[member.vertex].raw, rest);
        remainder_for(job, frame, bone, member.vertex, left);
        covariance_add(&covariance, member.weight, rest, left);
        vector_add_scaled(rest_sum, square, rest);
        vector_add_scaled(left_sum, member.weight, left);
        total += square;
    }
    if (total == 0)
        return;
    covariance_add(&covariance, -1 / total, rest_sum, left_sum);
    struct affine *skin = &job->skins[frame * job->problem->bones->count + bone];
    *skin = best_rotation(covariance);
    double turned_sum[3];
    affine_apply(skin, rest_sum, 0, turned_sum);
    for (int k = 0; k < 3; k++)
        skin->columns[3][k] = (left_sum[k] - turned_sum[k]) / total;
}

static void fit_frame(void *context, size_t frame)
{
    const struct job *job = context;
    for (int sweep = 0; sweep < (job->first_fit ? 1 : SWEEPS); sweep++)
        for (size_t bone = 0; bone < job->problem->bones->count; bone++)
            fit_bone(job, frame, bone);
}

static void fit_bones(struct job *job, struct crew crew)
{
    size_t bones = job->problem->bones->count;
    g_autofree GArray **members = job->members = g_new(GArray *, bones);
    for (size_t b = 0; b < bones; b++)
        members[b] = g_array_new(false, false, sizeof(struct member));
    for (uint32_t v = 0; v < job->table->vertex_count; v++) {
        for (const struct influence *in = weight_row(job->table, v); in->weight > 0; in++) {
            struct member member = {v, in->weight};
            g_array_append_val(members[in->bone], member);
        }
    }
    parallel_for(crew, NULL, job->examples->count, fit_frame, job);
    for (size_t b = 0; b < bones; b++)
        g_array_unref(members[b]);
}

/* Starts from the weights in the table. */
static void alternate(struct job *job)
{
    struct crew crew = job->problem->crew, silent = {.threads = crew.threads};
    size_t count = job->examples->count * job->problem->bones->count;
    job->skins = g_new0(struct affine, count);
    for (int round = 0; round < ROUNDS; round++) {
        job->first_fit = round == 0;
        fit_bones(job, silent);
        if (round > 0)
            parallel_for(silent, NULL, job->table->vertex_count, fit_vertex, job);
        if (crew.progress)
            crew.progress("fitting bones and weights", (round + 1.0) / ROUNDS);
    }
    g_free(job->skins);
}

static bool solve(const struct problem *problem, struct weight_table *table, struct error *error)
{
    struct job job = {.problem = problem, .examples = problem->examples, .table = table};
    if (!dense_load(error))
        return false;
    if (!job.examples || !job.examples->skins) {
        if (!heat_solver.solve(problem, table, error))
            return false;
        weight_table_finish(table, true);
    }
    g_autoptr(Examples) generated = NULL;
    if (!job.examples) {
        problem->warn(
            "without --frames, dem-bones learns from poses of the heat weights, and can do "
            "little better than they; poses of the rig's own weights would teach it nothing");
        job.examples = generated =
            examples_generate(problem->surface, problem->bones, table, error);
        if (!generated)
            return false;
    }
    job.skins = job.examples->skins;
    if (job.skins)
        parallel_for(problem->crew, "fitting weights", table->vertex_count, fit_vertex, &job);
    else
        alternate(&job);
    return true;
}

const struct solver dem_bones_solver = {
    .summary.name = "dem-bones",
    .summary.description = "the best fit to example frames (experimental)",
    .summary.takes_frames = true,
    .solve = solve,
};
