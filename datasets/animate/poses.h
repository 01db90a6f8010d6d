/* Poses of a rig other than its own. A pose is a global matrix per joint. */
#ifndef DATASETS_ANIMATE_POSES_H
#define DATASETS_ANIMATE_POSES_H

#include "datasets/rig.h"

/* Sets rig->pose and the morphs as `--clip` and `--time` ask. `clip` is a name, else an index from
 * 0; NULL is the first. An unknown clip gets an error that lists the rig's. */
bool rig_pose_at(struct rig *rig, const char *clip, double time, struct error *error);

/* `count` poses, one after another, for free(). The first is the rig's own. The others are spread
 * over its first clip that moves, or without one are seeded variations of the first. */
float *pose_cycle_create(const struct rig *rig, size_t count, struct error *error);

/* For dual quaternions: adjusts `count` poses in place so that the skin matrix of every joint in
 * use is rigid. Fails, with the reason to skip the dataset, where one is over 1e-3 from rigid. */
bool poses_make_rigid(const struct rig *rig, float *poses, size_t count, struct error *error);

#endif
