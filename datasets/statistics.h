/* What identifies a rig, and what about it decides a kernel's speed. */
#ifndef DATASETS_STATISTICS_H
#define DATASETS_STATISTICS_H

#include "datasets/rig.h"

/* Influences of zero weight do not count. */
struct rig_statistics {
    size_t vertices;
    size_t joints;
    double mean_influences;
    size_t most_influences;
    double one_influence; /* the share of vertices that have exactly one, 0 to 1 */
    double joints_per_16; /* distinct joints in each run of 16 vertices, as a mean */
};

struct rig_statistics rig_statistics(const struct rig *rig);

/* XXH3 of the mesh, its morph targets, the skeleton and its clips; names do not count. Print it as
 * 16 hex digits.
 */
uint64_t rig_hash(const struct rig *rig);

#endif
