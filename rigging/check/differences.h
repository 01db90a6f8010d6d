/* Compares sets of weights for one mesh and skeleton. */
#ifndef RIGGING_CHECK_DIFFERENCES_H
#define RIGGING_CHECK_DIFFERENCES_H

#include "datasets/rig.h"

/* The mean L1 of a vertex, 0 to 2; NAN if the first rig has no weights at all. */
double weight_distance(const struct rig *own, const struct rig *solved);

/* By joint, its weight summed over the vertices. For g_free. */
double *joint_totals(const struct rig *rig);

struct joint_spread {
    size_t joint;
    double spread; /* the most weight that a rig gives it less the least, summed over vertices */
};

/* One for each joint, widest first. For g_free. */
struct joint_spread *joint_spreads(const struct rig *const *rigs, size_t count);

#endif
