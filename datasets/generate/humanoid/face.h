/* Morph targets as a face has them: many, crowded into a small part of the mesh, and overlapping.
 */
#ifndef DATASETS_GENERATE_HUMANOID_FACE_H
#define DATASETS_GENERATE_HUMANOID_FACE_H

#include "datasets/rig.h"

/* Each target moves a quarter of the highest 15% of the vertices. */
static inline size_t face_target_size(size_t vertices)
{
    return (vertices * 15 + 399) / 400;
}

bool face_add_morphs(struct rig *rig, size_t count, uint64_t seed, struct error *error);

#endif
