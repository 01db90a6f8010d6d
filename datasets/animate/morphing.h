/* From the weights of morphs to a shape. */
#ifndef DATASETS_ANIMATE_MORPHING_H
#define DATASETS_ANIMATE_MORPHING_H

#include "datasets/rig.h"

/* Gives the mesh the shape that `clip` has at `time`. Morphs that it does not key take their
 * default weight, as all do if `clip` is NULL. */
bool rig_morph_at(struct rig *rig, const struct clip *clip, double time, struct error *error);

/* Gives the mesh the shape of a weight per morph; NULL is all zeros. */
bool rig_morph(struct rig *rig, const float *weights, struct error *error);

/* How much of a target is added when its morph has this weight. */
double morph_target_weight(const struct morphs *morphs, size_t target, double morph_weight);

/* A weight per target for any frame of a benchmark. A fifth of them, and at least one, are from 0.1
 * to 1, and the rest are 0. Which ones, and their weights, depend on the frame alone. */
void morph_frame_weights(size_t target_count, uint64_t frame, float *weights);

#endif
