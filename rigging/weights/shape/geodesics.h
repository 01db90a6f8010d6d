/* For each cell of a solid, the bones that are nearest by paths that stay inside it. */
#ifndef RIGGING_WEIGHTS_SHAPE_GEODESICS_H
#define RIGGING_WEIGHTS_SHAPE_GEODESICS_H

#include "rigging/crew.h"
#include "rigging/weights/shape/bones.h"
#include "rigging/weights/shape/voxels.h"

struct path {
    uint32_t bone;
    float length; /* in cells; infinite in an unused slot */
};

/* The cells that a bone runs through, each with its distance to the bone, as `struct bone_cell`.
 * A bone that is all outside the solid gets the cells nearest to it. */
struct bone_cell {
    int32_t cell;
    float distance; /* in cells */
};
GArray *bone_cells(const struct voxels *voxels, const struct bone *bone);

/* `width` paths per cell, shortest first, for g_free; or NULL. */
struct path *geodesics_create(const struct voxels *voxels, const struct bones *bones, size_t width,
                              struct crew crew, struct error *error);

/* Puts a path in such a row, unless it is too long or its bone has a shorter one there. */
bool path_offer(struct path *row, size_t width, struct path path);

#endif
