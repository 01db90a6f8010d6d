/* A rig with what the solvers work out about it. Templates and targets are both figures. */
#ifndef RIGGING_WEIGHTS_SHAPE_FIGURE_H
#define RIGGING_WEIGHTS_SHAPE_FIGURE_H

#include "rigging/roles.h"
#include "rigging/weights/shape/bones.h"

typedef struct figure {
    const struct rig *rig; /* borrowed */
    struct surface surface;
    struct bones bones;
    struct joint_role *roles;
    float *totals; /* in a template, the sum of each surface vertex's weights, which may be 0 */
} Figure;

/* `groups` is as for surface_from_rig. The bones are the `joints` chosen; for NULL those that the
 * rig's weights use, or all if it has none, less any root that stands outside the body. */
struct figure *figure_create(const struct rig *rig, const uint32_t *groups, const bool *joints,
                             struct error *error);

/* The same, welded, for a rig that must have weights. */
struct figure *figure_of_template(const struct rig *rig, struct error *error);

void figure_free(struct figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)

static inline bool role_is_trunk(enum role role)
{
    return role >= ROLE_HIPS && role <= ROLE_HEAD;
}

#endif
