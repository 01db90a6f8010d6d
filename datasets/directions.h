/* Normals and tangents for a rig that came without them. Both leave existing ones alone. */
#ifndef DATASETS_DIRECTIONS_H
#define DATASETS_DIRECTIONS_H

#include "datasets/rig.h"

/* Area-weighted, from the triangles. A vertex in no triangle gets an arbitrary unit vector. */
bool rig_derive_normals(struct rig *rig, struct error *error);

/* Along increasing u where there are UVs, else any unit vector across the normal. Derives the
 * normals too. */
bool rig_derive_tangents(struct rig *rig, struct error *error);

#endif
