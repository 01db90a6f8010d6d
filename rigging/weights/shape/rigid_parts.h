/* Loose parts that one joint carries: eyeballs, teeth, props. Such a joint is no bone to a solver,
 * which would give it the skin around it too. */
#ifndef RIGGING_WEIGHTS_SHAPE_RIGID_PARTS_H
#define RIGGING_WEIGHTS_SHAPE_RIGID_PARTS_H

#include "rigging/roles.h"
#include "rigging/weights/shape/bones.h"

/* For each island of the surface, the joint that carries it, or -1; for g_free. Sets `carriers`, by
 * joint, for those joints. */
int32_t *find_rigid_parts(const struct rig *rig, const struct joint_role *roles,
                          const struct surface *surface, const struct bones *bones, bool *carriers);

#endif
