/* What part of a body a joint is, going by the usual naming schemes: Mixamo, Unreal, Unity, VRM,
 * Rigify, MakeHuman, 3ds Max Biped, Daz and their like. */
#ifndef RIGGING_ROLES_H
#define RIGGING_ROLES_H

#include "datasets/rig.h"

enum role {
    ROLE_NONE, /* unknown, or a helper such as a twist joint, an IK target or the mark of an end */
    ROLE_HIPS,
    ROLE_SPINE,
    ROLE_NECK,
    ROLE_HEAD,
    /* The rest have a side. */
    ROLE_CLAVICLE,
    ROLE_UPPER_ARM,
    ROLE_FOREARM,
    ROLE_HAND,
    ROLE_THUMB,
    ROLE_INDEX,
    ROLE_MIDDLE,
    ROLE_RING,
    ROLE_LITTLE,
    ROLE_THIGH,
    ROLE_SHIN,
    ROLE_FOOT,
    ROLE_TOE,
    ROLE_COUNT
};

enum role_side { SIDE_CENTRE, SIDE_LEFT, SIDE_RIGHT };

struct joint_role {
    enum role role;
    enum role_side side;
};

/* One per joint, for g_free. Several joints may share a role, as those of a spine do. */
struct joint_role *joint_roles(const struct rig *rig);

/* The first joint of that role whose parent does not have it too, or -1. */
int find_role(const struct rig *rig, const struct joint_role *roles, enum role role,
              enum role_side side);

/* Whether each joint is below the head, or is named as a part of the mouth. For g_free. */
bool *joints_of_face(const struct rig *rig);

enum carried { CARRIES_UNKNOWN, CARRIES_NOTHING, CARRIES_EYE, CARRIES_OTHER };

/* Whether its name is that of a rigid part: an eye, teeth or a prop. Eyelids, and helpers such
 * as the mark of an end, carry nothing. */
enum carried named_as_carrier(const struct rig *rig, size_t joint);

/* Unit vectors at right angles, in the space of the mesh. */
struct body_axes {
    double left[3], up[3], forward[3];
};

/* Along the legs or the spine, and from one limb of a pair to the other. False if the joints' names
 * do not tell. */
bool find_body_axes(const struct rig *rig, const struct joint_role *roles, struct body_axes *axes);

#endif
