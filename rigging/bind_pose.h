/* The skeleton as the mesh was bound to it. */
#ifndef RIGGING_BIND_POSE_H
#define RIGGING_BIND_POSE_H

#include "datasets/animate/affine.h"
#include "datasets/rig.h"

/* -1 for a root, and in a rig with no skeleton. */
static inline int joint_parent_of(const struct rig *rig, size_t joint)
{
    return rig->parents ? rig->parents[joint] : -1;
}

/* Its name, or else its index. For g_free. */
char *joint_label(const struct rig *rig, size_t joint);

/* By name, or else by index; -1 and an error that lists the names if there is none. */
int find_joint(const struct rig *rig, const char *label, struct error *error);

/* The joints, each after its parent. For g_free. */
uint32_t *joints_from_root(const struct rig *rig);

/* Whether each joint is `top` or below it; none is below -1. For g_free. */
bool *joints_below(const struct rig *rig, int top);

/* Whether each joint has any weight. For g_free. */
bool *joints_in_use(const struct rig *rig);

/* The inverse of the joint's inverse bind; its last column is where the joint stands. All zero
 * where there is no inverse. */
struct affine bind_transform(const struct rig *rig, size_t joint);

/* The way from one joint to another, as a unit vector or zero. */
void joint_direction(const struct rig *rig, size_t from, size_t to, double direction[3]);

/* Characters are modelled upright, while their bones lean: makes a unit vector within 25 degrees of
 * an axis that axis. */
void snap_to_axis(double direction[3]);

/* Where the rest pose puts the bound mesh: the skin matrix of the topmost joint in use. */
struct affine rest_placement(const struct rig *rig, const float *rest_pose);

#endif
