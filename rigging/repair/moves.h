/* What a stress trial does to each joint. */
#ifndef RIGGING_REPAIR_MOVES_H
#define RIGGING_REPAIR_MOVES_H

#include "datasets/animate/affine.h"
#include "rigging/repair/stress.h"

struct move {
    struct affine transform; /* of the joint and all below it, in the space of the bound mesh */
    double degrees, gain;    /* as in joint_strain */
    bool in_whole_pose;      /* a pose of the whole body needs only some of the moves */
};

/* One per joint, for g_free. */
struct move *plan_moves(const struct rig *rig, double diagonal, struct trial trial);

#endif
