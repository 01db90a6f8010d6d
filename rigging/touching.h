/* Tells the two sides of a seam, which must move as one, from surfaces that only touch, such as
 * closed lips or the parts of a robot, which may part. */
#ifndef RIGGING_TOUCHING_H
#define RIGGING_TOUCHING_H

#include "datasets/rig.h"

enum touch_rule {
    TOUCH_BY_WEIGHTS, /* they stay apart where the rig's weights part them and that opens no tear */
    TOUCH_JOINS,      /* all vertices at one point are twins */
    TOUCH_PARTS       /* all that face each other or have surface all around stay apart */
};

/* From the groups of coincident vertices, as in `struct twins`, to links as in disjoint_sets.h. For
 * g_free. */
uint32_t *part_touching(const struct rig *rig, enum touch_rule rule, const uint32_t *groups,
                        const uint32_t *starts, const uint32_t *members);

#endif
