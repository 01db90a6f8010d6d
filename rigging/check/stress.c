#include "rigging/check/stress.h"

#include "rigging/bind_pose.h"
#include "rigging/blend.h"
#include "rigging/check/gauge.h"

#include <string.h>

enum { FRAMES_PER_SECOND = 30, MOST_FRAMES = 1000 };

/* Most edges move rigidly, so only the stretched ones are kept and sorted. */
struct tally {
    size_t edges;
    GArray *stretched;
    double gap;
};

static void tally_edge(struct tally *tally, float stretch)
{
    tally->edges += stretch > 0;
    if (stretch <= 1.00001f)
        return;
    if (!tally->stretched)
        tally->stretched = g_array_new(false, false, sizeof stretch);
    g_array_append_val(tally->stretched, stretch);
}

static int greatest_first(const void *first, const void *second)
{
    float a = *(const float *)first, b = *(const float *)second;
    return (a < b) - (a > b);
}

static struct strain tally_finish(struct tally *tally)
{
    struct strain strain = {1, 1, tally->gap};
    g_autoptr(GArray) stretched = tally->stretched;
    if (!stretched)
        return strain;
    g_array_sort(stretched, greatest_first);
    strain.stretch_max = g_array_index(stretched, float, 0);
    if (tally->edges / 100 < stretched->len)
        strain.stretch_p99 = g_array_index(stretched, float, tally->edges / 100);
    return strain;
}

struct tester {
    const struct rig *rig;
    struct trial trial;
    struct gauge gauge;
    float *worst_stretches, *worst_gaps; /* the gauge's, over all poses */
    struct stress *stress;
};

/* Returns this pose's own worst. */
static struct strain keep_worst(struct tester *tester)
{
    struct strain strain = {0};
    for (size_t corner = 0; corner < 3 * tester->rig->triangle_count; corner++) {
        float stretch = tester->gauge.stretches[corner];
        tester->worst_stretches[corner] = MAX(tester->worst_stretches[corner], stretch);
        strain.stretch_max = MAX(strain.stretch_max, stretch);
    }
    for (size_t group = 0; group < tester->gauge.twins->group_count; group++) {
        float gap = tester->gauge.gaps[group];
        tester->worst_gaps[group] = MAX(tester->worst_gaps[group], gap);
        strain.seam_gap = MAX(strain.seam_gap, gap);
    }
    return strain;
}

/* All that moves shares one skin matrix, so a vertex goes its share of the way. Returns whether any
 * vertex has a share. */
static bool apply_move(struct tester *tester, size_t joint, const struct move *move, bool *moved)
{
    const struct rig *rig = tester->rig;
    g_autofree bool *below = joints_below(rig, (int)joint);
    bool any = false;
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        double share = weight_share(rig, vertex, below), target[3],
               *posed = tester->gauge.posed[vertex];
        vector_load(rig->positions + 3 * vertex, posed);
        any |= moved[vertex] = share > 0;
        if (!moved[vertex])
            continue;
        affine_apply(&move->transform, posed, 1, target);
        for (int k = 0; k < 3; k++)
            posed[k] += share * (target[k] - posed[k]);
    }
    return any;
}

static void try_joints(struct tester *tester)
{
    const struct rig *rig = tester->rig;
    g_autofree struct move *moves = choose_moves(rig, tester->gauge.twins->diagonal, tester->trial);
    g_autofree bool *moved = g_new0(bool, rig->vertex_count);
    for (uint32_t joint = 0; joint < rig->joint_count; joint++) {
        if ((tester->trial.joints && !tester->trial.joints[joint]) ||
            !apply_move(tester, joint, &moves[joint], moved))
            continue;
        gauge_read(&tester->gauge);
        struct tally tally = {.gap = keep_worst(tester).seam_gap};
        for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++)
            if (moved[rig->triangles[corner]] || moved[rig->triangles[next_corner(corner)]])
                tally_edge(&tally, tester->gauge.stretches[corner]);
        tester->stress->joints[tester->stress->joint_count++] = (struct joint_strain){
            joint, tally_finish(&tally), moves[joint].degrees, moves[joint].gain};
    }
}

bool stress_frame(const struct rig *rig, const struct clip *clip, double time, float *pose,
                  struct error *error)
{
    if (!animation_sample(rig->animation, NULL, 0, pose, error))
        return false;
    struct affine placement = rest_placement(rig, pose), back = affine_inverse(&placement);
    if (!animation_sample(rig->animation, clip, time, pose, error))
        return false;
    for (float *matrix = pose; matrix < pose + 16 * rig->joint_count; matrix += 16) {
        struct affine global = affine_load(matrix);
        global = affine_multiply(&back, &global);
        affine_store(&global, matrix);
    }
    return true;
}

static size_t heaviest_joint(const struct rig *rig, size_t vertex)
{
    size_t best = rig->influence_offsets[vertex];
    for (size_t i = best; i < rig->influence_offsets[vertex + 1]; i++)
        best = rig->influence_weights[i] > rig->influence_weights[best] ? i : best;
    return rig->influence_joints[best];
}

static void list_by_heaviest_joint(struct tester *tester)
{
    const struct rig *rig = tester->rig;
    g_autofree struct tally *tallies = g_new0(struct tally, rig->joint_count);
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++)
        tally_edge(&tallies[heaviest_joint(rig, rig->triangles[corner])],
                   tester->worst_stretches[corner]);
    for (size_t vertex = 0; vertex < rig->vertex_count; vertex++) {
        struct tally *tally = &tallies[heaviest_joint(rig, vertex)];
        tally->gap = MAX(tally->gap, tester->worst_gaps[tester->gauge.twins->groups[vertex]]);
    }
    for (uint32_t joint = 0; joint < rig->joint_count; joint++)
        if (tallies[joint].edges || tallies[joint].gap > 0)
            tester->stress->joints[tester->stress->joint_count++] =
                (struct joint_strain){.joint = joint, .strain = tally_finish(&tallies[joint])};
}

static bool play_clip(struct tester *tester, struct error *error)
{
    const struct clip *clip = tester->trial.clip;
    g_autofree float *pose = g_new(float, 16 * tester->rig->joint_count);
    int steps = (int)fmin(fmax(round((double)clip->duration * FRAMES_PER_SECOND), 1), MOST_FRAMES);
    struct strain worst = {0};
    for (int step = 0; step <= steps; step++) {
        double time = (double)clip->duration * step / steps;
        if (!stress_frame(tester->rig, clip, time, pose, error) ||
            !gauge_read_pose(&tester->gauge, pose, error))
            return false;
        struct strain strain = keep_worst(tester);
        if (strain.seam_gap > worst.seam_gap ||
            (strain.seam_gap == worst.seam_gap && strain.stretch_max > worst.stretch_max)) {
            worst = strain;
            tester->stress->worst_time = time;
        }
    }
    list_by_heaviest_joint(tester);
    return true;
}

bool stress_measure(const struct rig *rig, const struct twins *twins, struct trial trial,
                    struct stress *stress, struct error *error)
{
    *stress = (struct stress){.joints = g_new(struct joint_strain, rig->joint_count)};
    g_autofree float *stretches = g_new0(float, 3 * rig->triangle_count);
    g_autofree float *gaps = g_new0(float, twins->group_count);
    struct tester tester = {rig, trial, gauge_create(rig, twins), stretches, gaps, stress};
    bool ok = true;
    if (trial.kind == TRIAL_CLIP)
        ok = play_clip(&tester, error);
    else
        try_joints(&tester);
    gauge_free(&tester.gauge);

    struct tally tally = {0};
    for (size_t corner = 0; corner < 3 * rig->triangle_count; corner++)
        tally_edge(&tally, stretches[corner]);
    for (size_t group = 0; group < twins->group_count; group++)
        tally.gap = MAX(tally.gap, gaps[group]);
    stress->overall = tally_finish(&tally);
    if (!ok)
        stress_free(stress);
    return ok;
}

void stress_free(struct stress *stress)
{
    g_free(stress->joints);
    *stress = (struct stress){0};
}
