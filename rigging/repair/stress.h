/* How badly poses distort a mesh: how far edges stretch, and how far twins part. Rigs here
 * are normalised. */
#ifndef RIGGING_REPAIR_STRESS_H
#define RIGGING_REPAIR_STRESS_H

#include "rigging/repair/twins.h"

struct strain {
    double stretch_max, stretch_p99; /* posed length over bound length; 1 at least */
    double seam_gap;                 /* the widest between twins, over the diagonal */
};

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

struct joint_strain {
    uint32_t joint;
    struct strain strain; /* of what it moves; in a clip, of the vertices where it is heaviest */
    double degrees;       /* of its bend */
    double gain;          /* how far its translation took it, over how far that was meant to */
};

struct stress {
    struct strain overall; /* takes each edge at its worst */
    size_t joint_count;    /* those tried that move a vertex */
    struct joint_strain *joints;
    double worst_time; /* in a clip */
};

bool stress_measure(const struct rig *rig, const struct twins *twins, struct trial trial,
                    struct stress *stress, struct error *error);
void stress_free(struct stress *stress);

/* The trial's bends or translations all at once, as a global matrix per joint. Not for a clip. The
 * bends are the same for any weights on one skeleton. For g_free. */
float *stress_pose(const struct rig *rig, const struct twins *twins, struct trial trial);

/* A frame of a clip, brought back into the space and the unit of the bound mesh. */
bool stress_frame(const struct rig *rig, const struct clip *clip, double time, float *pose,
                  struct error *error);

#endif
