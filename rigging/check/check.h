/* The faults of a rig that no kernel can make up for. */
#ifndef RIGGING_CHECK_CHECK_H
#define RIGGING_CHECK_CHECK_H

#include "datasets/weights.h"
#include "rigging/check/head_bleed.h"
#include "rigging/check/scale.h"
#include "rigging/check/seams.h"

struct rig_faults {
    struct seam_pairs seams;
    struct weight_faults weights;
    uint32_t first_unweighted, worst_unnormalised; /* vertices */
    double worst_sum;
    bool head_found; /* else `bleed` was not looked for */
    struct head_bleed bleed;
    double unit_scale;
    size_t scaled_joints;
    size_t joints_off_bind; /* those in use whose rest pose is not their bind pose */
    uint32_t first_off_bind;
};

bool rig_find_faults(const struct rig *rig, enum touch_rule rule, size_t rigid_vertices,
                     struct rig_faults *faults, struct error *error);

/* For commands that only use a rig: one warning that names its faults and `skinlab rig check`, or
 * none. It passes over a mesh too large to check in about a tenth of a second. */
void rig_mention_faults(const struct rig *rig, const char *name, warning_sink *warn);

#endif
