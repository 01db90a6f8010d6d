/* How badly poses distort a mesh: how far edges stretch, and how far twins part. Rigs here
 * are normalised. */
#ifndef RIGGING_CHECK_STRESS_H
#define RIGGING_CHECK_STRESS_H

#include "rigging/check/moves.h"

struct strain {
    double stretch_max, stretch_p99; /* posed length over bound length; 1 at least */
    double seam_gap;                 /* the widest between twins, over the diagonal */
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

/* A frame of a clip, brought back into the space and the unit of the bound mesh. */
bool stress_frame(const struct rig *rig, const struct clip *clip, double time, float *pose,
                  struct error *error);

#endif
