/* What a stress trial does to each joint. */
#ifndef RIGGING_CHECK_MOVES_H
#define RIGGING_CHECK_MOVES_H

#include "datasets/animate/affine.h"
#include "rigging/twins.h"

enum trial_kind {
    TRIAL_BEND,     /* each joint in turn, from the bind pose */
    TRIAL_ADDITIVE, /* each joint in turn gets a local translation, as from an additive layer */
    TRIAL_CLIP
};

/* Zeroed: every joint, through its hard pose. */
struct trial {
    enum trial_kind kind;
    const bool *joints;      /* those to try; NULL is all */
    double degrees;          /* of every bend; 0 gives each joint its own */
    const struct clip *clip; /* for TRIAL_CLIP */
};

struct move {
    struct affine transform; /* of the joint and all below it, in the space of the bound mesh */
    double degrees, gain;    /* as in joint_strain */
    bool in_whole_pose;      /* a pose of the whole body needs only some of the moves */
};

/* One per joint, for g_free. */
struct move *choose_moves(const struct rig *rig, double diagonal, struct trial trial);

/* The trial's bends or translations all at once, as a global matrix per joint. Not for a clip. The
 * bends are the same for any weights on one skeleton. For g_free. */
float *stress_pose(const struct rig *rig, const struct twins *twins, struct trial trial);

#endif
