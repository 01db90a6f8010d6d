#include "datasets/animate/poses.h"

#include "datasets/animate/dual_quaternion.h"
#include "datasets/animate/morphing.h"
#include "datasets/generate/prng.h"

#include <stdlib.h>
#include <string.h>

#define RIGID_TOLERANCE 1e-3

bool rig_pose_at(struct rig *rig, const char *clip, double time, struct error *error)
{
    if (!clip && !(rig->animation && rig->animation->clip_count))
        return FAIL(error, "the rig has no clip to take a time from");
    const struct clip *found =
        clip ? animation_find_clip(rig->animation, clip, error) : rig->animation->clips;
    return found && animation_sample(rig->animation, found, time, rig->pose, error) &&
           rig_morph_at(rig, found, time, error);
}

static bool clip_moves(const struct clip *clip)
{
    for (size_t c = 0; c < clip->channel_count; c++) {
        const struct channel *channel = &clip->channels[c];
        size_t total = channel_value_count(channel);
        size_t stride = channel->key_count ? total / channel->key_count : 0;
        for (size_t i = stride; i < total; i++)
            if (channel->values[i] != channel->values[i - stride])
                return true;
    }
    return false;
}

static const struct clip *find_moving_clip(const struct animation *animation)
{
    for (size_t c = 0; animation && c < animation->clip_count; c++)
        if (clip_moves(&animation->clips[c]))
            return &animation->clips[c];
    return NULL;
}

/* Turns each joint where it stands, by up to 20 degrees. A rigid pose stays rigid. */
static void vary_pose(const struct rig *rig, uint64_t seed, float *pose)
{
    struct prng prng = {seed};
    for (size_t j = 0; j < rig->joint_count; j++) {
        struct dual_quaternion turn = {.real[3] = 1};
        for (int k = 0; k < 3; k++)
            turn.real[k] = prng_between(&prng, -0.1f, 0.1f);
        struct affine rotation = dual_quaternion_to_rigid(&turn);
        struct affine global = affine_load(rig->pose + 16 * j);
        struct affine turned = affine_multiply(&rotation, &global);
        memcpy(turned.columns[3], global.columns[3], sizeof turned.columns[3]);
        affine_store(&turned, pose + 16 * j);
    }
}

float *pose_cycle_create(const struct rig *rig, size_t count, struct error *error)
{
    size_t floats = 16 * rig->joint_count;
    float *poses = calloc(count, floats * sizeof *poses);
    if (!poses) {
        error_set(error, "out of memory for %zu poses of %zu joints", count, rig->joint_count);
        return NULL;
    }
    memcpy(poses, rig->pose, floats * sizeof *poses);
    const struct clip *clip = find_moving_clip(rig->animation);
    for (size_t frame = 1; frame < count; frame++) {
        float *pose = poses + frame * floats;
        double fraction = (double)frame / (double)count;
        if (!clip) {
            vary_pose(rig, frame, pose);
        } else if (!animation_sample(rig->animation, clip, fraction * clip->duration, pose,
                                     error)) {
            free(poses);
            return NULL;
        }
    }
    return poses;
}

/* Averaging with the inverse transpose converges on the nearest rotation, squaring the error at
 * each step. Returns how far the furthest entry moved. */
static double orthonormalise(struct affine *affine)
{
    struct affine before = *affine;
    for (int step = 0; step < 4; step++) {
        struct affine other = affine_inverse_transpose(affine);
        for (int c = 0; c < 3; c++)
            for (int k = 0; k < 3; k++)
                affine->columns[c][k] = (affine->columns[c][k] + other.columns[c][k]) / 2;
    }
    double moved = 0;
    for (int c = 0; c < 3; c++)
        for (int k = 0; k < 3; k++)
            moved = fmax(moved, fabs(affine->columns[c][k] - before.columns[c][k]));
    return moved;
}

/* Only the product need be rigid: a unit scale in the pose may cancel one in the inverse bind. */
static bool make_rigid(float pose[16], const float inverse_bind[16])
{
    struct affine global = affine_load(pose), inverse = affine_load(inverse_bind);
    struct affine skin = affine_multiply(&global, &inverse);
    if (!(affine_determinant(&skin) > 0) || orthonormalise(&skin) > RIGID_TOLERANCE)
        return false;
    struct affine bind = affine_inverse(&inverse);
    global = affine_multiply(&skin, &bind);
    affine_store(&global, pose);
    return true;
}

bool poses_make_rigid(const struct rig *rig, float *poses, size_t count, struct error *error)
{
    bool used[SKINLAB_MAX_JOINTS] = {0};
    for (uint32_t i = 0; i < rig->influence_offsets[rig->vertex_count]; i++)
        used[rig->influence_joints[i]] = true;
    for (size_t i = 0; i < count * rig->joint_count; i++) {
        size_t joint = i % rig->joint_count;
        if (used[joint] && !make_rigid(poses + 16 * i, rig->inverse_binds + 16 * joint))
            return FAIL(error,
                        "dual quaternions need rigid joints, and joint %zu is scaled, "
                        "sheared or mirrored",
                        joint);
    }
    return true;
}
