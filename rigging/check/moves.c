#include "rigging/check/moves.h"

#include "rigging/bind_pose.h"
#include "rigging/check/scale.h"
#include "rigging/roles.h"

#include <glib.h>
#include <string.h>

static const double other_degrees = 30, face_degrees = 10;
static const double additive_distance = 0.02; /* of the diagonal */

/* For the left side. An axis is given as left, up and forward. */
static const struct hard_pose {
    double degrees, axis[3];
} hard_poses[ROLE_COUNT] = {
    [ROLE_SPINE] = {20, {1, 0, 0}},     [ROLE_NECK] = {20, {-1, 0, 0}},
    [ROLE_HEAD] = {45, {0, 1, 0}},      [ROLE_CLAVICLE] = {15, {0, 0, 1}},
    [ROLE_UPPER_ARM] = {45, {0, 0, 1}}, [ROLE_FOREARM] = {60, {0, -1, 0}},
    [ROLE_HAND] = {45, {0, 0, -1}},     [ROLE_THUMB] = {30, {1, 0, 0}},
    [ROLE_INDEX] = {45, {0, 0, -1}},    [ROLE_MIDDLE] = {45, {0, 0, -1}},
    [ROLE_RING] = {45, {0, 0, -1}},     [ROLE_LITTLE] = {45, {0, 0, -1}},
    [ROLE_THIGH] = {45, {-1, 0, 0}},    [ROLE_SHIN] = {60, {1, 0, 0}},
    [ROLE_FOOT] = {30, {1, 0, 0}},      [ROLE_TOE] = {30, {-1, 0, 0}},
};

static const struct affine identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/* Rodrigues' formula, about the unit `axis` through `pivot`. */
static struct affine rotation(const double axis[3], double degrees, const double pivot[3])
{
    double angle = degrees * G_PI / 180;
    struct affine turn = {0};
    for (int c = 0; c < 3; c++) {
        double across[3];
        vector_cross(axis, identity.columns[c], across);
        turn.columns[c][c] = cos(angle);
        vector_add_scaled(turn.columns[c], sin(angle), across);
        vector_add_scaled(turn.columns[c], (1 - cos(angle)) * axis[c], axis);
        turn.columns[3][c] += pivot[c];
        vector_add_scaled(turn.columns[3], -pivot[c], turn.columns[c]);
    }
    return turn;
}

/* `axes` is NULL for a joint with no hard pose: it bends about one of its own that is across the
 * bone that leads to it. */
static void bend_axis(const struct rig *rig, size_t joint, struct joint_role role,
                      const struct body_axes *axes, double axis[3])
{
    double bone[3] = {0};
    if (joint_parent_of(rig, joint) >= 0)
        joint_direction(rig, joint_parent_of(rig, joint), joint, bone);
    if (!axes) {
        struct affine bind = bind_transform(rig, joint);
        vector_normalise(bind.columns[0]);
        memcpy(axis, bind.columns[fabs(vector_dot(bind.columns[0], bone)) < 0.7 ? 0 : 2],
               sizeof bone);
    } else if (role.role == ROLE_FOREARM && fabs(vector_dot(bone, axes->forward)) < 0.7) {
        vector_cross(bone, axes->forward, axis); /* however low the arm hangs */
    } else {
        const double *parts = hard_poses[role.role].axis;
        double mirror = role.side == SIDE_RIGHT ? -1 : 1;
        for (int k = 0; k < 3; k++)
            axis[k] = parts[0] * axes->left[k] +
                      mirror * (parts[1] * axes->up[k] + parts[2] * axes->forward[k]);
    }
    if (vector_normalise(axis) == 0)
        axis[0] = 1;
}

static void choose_bends(const struct rig *rig, struct trial trial, struct move *moves)
{
    g_autofree struct joint_role *roles = joint_roles(rig);
    struct body_axes axes;
    bool is_body = find_body_axes(rig, roles, &axes);
    g_autofree bool *face = joints_below(rig, find_role(rig, roles, ROLE_HEAD, SIDE_CENTRE));
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        enum role role = roles[joint].role;
        bool known = is_body && hard_poses[role].degrees > 0;
        double degrees = known                    ? hard_poses[role].degrees
                         : is_body && face[joint] ? face_degrees
                                                  : other_degrees,
               axis[3];
        degrees = trial.degrees != 0 ? trial.degrees : degrees;
        bend_axis(rig, joint, roles[joint], known ? &axes : NULL, axis);
        struct affine bind = bind_transform(rig, joint);
        int parent = joint_parent_of(rig, joint);
        bool leads = known && (parent < 0 || roles[parent].role != role);
        moves[joint] =
            (struct move){.transform = rotation(axis, degrees, bind.columns[3]),
                          .degrees = degrees,
                          .in_whole_pose = is_body ? leads : parent >= 0 || !rig->parents};
    }
}

/* A layer adds to a joint's local translation, which is in the space of its parent. This one goes
 * along the bone, and is as long as it would be under a parent with no scale. */
static void choose_translations(const struct rig *rig, double diagonal, struct move *moves)
{
    double unit = unit_scale(rig), distance = additive_distance * diagonal;
    for (size_t joint = 0; joint < rig->joint_count; joint++) {
        struct move *move = &moves[joint];
        *move = (struct move){.transform = identity, .gain = 1};
        int parent = joint_parent_of(rig, joint);
        if (parent < 0)
            continue;
        struct affine to_parent = affine_load(rig->inverse_binds + 16 * parent);
        struct affine from_parent = bind_transform(rig, parent), bind = bind_transform(rig, joint);
        double offset[3], moved[3];
        affine_apply(&to_parent, bind.columns[3], 1, offset);
        if (vector_normalise(offset) * unit <= 1e-4 * diagonal)
            memcpy(offset, identity.columns[1], sizeof offset);
        affine_apply(&from_parent, offset, 0, moved);
        vector_add_scaled(move->transform.columns[3], distance / unit, moved);
        move->gain = vector_length(moved) / unit;
        move->in_whole_pose = true;
    }
}

struct move *choose_moves(const struct rig *rig, double diagonal, struct trial trial)
{
    struct move *moves = g_new0(struct move, rig->joint_count);
    if (trial.kind == TRIAL_ADDITIVE)
        choose_translations(rig, diagonal, moves);
    else
        choose_bends(rig, trial, moves);
    return moves;
}

float *stress_pose(const struct rig *rig, const struct twins *twins, struct trial trial)
{
    g_autofree struct move *moves = choose_moves(rig, twins->diagonal, trial);
    g_autofree uint32_t *order = joints_from_root(rig);
    float *pose = g_new(float, 16 * rig->joint_count);
    for (size_t i = 0; i < rig->joint_count; i++) {
        size_t joint = order[i];
        struct affine *skin = &moves[joint].transform, bind = bind_transform(rig, joint);
        if (!(trial.joints ? trial.joints[joint] : moves[joint].in_whole_pose))
            *skin = identity;
        if (joint_parent_of(rig, joint) >= 0)
            *skin = affine_multiply(&moves[joint_parent_of(rig, joint)].transform, skin);
        struct affine global = affine_multiply(skin, &bind);
        affine_store(&global, pose + 16 * joint);
    }
    return pose;
}
