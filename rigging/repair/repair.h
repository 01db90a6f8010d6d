/* The repairs for what rigging/check/ finds. Each changes a rig in place, and only where it must.
 */
#ifndef RIGGING_REPAIR_REPAIR_H
#define RIGGING_REPAIR_REPAIR_H

#include "rigging/check/head_bleed.h"

/* Gives each group whose weights differ their mean. Returns how many vertices those groups have.
 * The last `rigid_vertices` belong to props, which must not bend: a group with any takes theirs. */
size_t weld_weights(struct rig *rig, const struct twins *twins, size_t rigid_vertices);

/* Scales the weights of the vertices whose sum is neither 0 nor 1, and returns their number. Unlike
 * rig_normalise it adds no joint, so the rig can go back into its file. */
size_t normalise_sums(struct rig *rig);

/* Returns how many vertices it changed: none unless find_head_bleed finds some. They get
 * up to `most_influences`; for 0, as many as any vertex has. */
size_t repair_head_bleed(struct rig *rig, const struct twins *twins, const struct head *head,
                         size_t most_influences);

/* Takes out of the bind pose, the rest pose and every clip all the scale that can go without
 * changing any skin matrix. */
bool remove_scale(struct rig *rig, struct error *error);

#endif
