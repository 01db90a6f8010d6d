/* Twins: vertices at one point, as a mesh has along its UV and normal seams. No edge joins them,
 * so they fly apart unless their weights agree.
 *
 * Everything in datasets/repair/ takes weights as the source had them, normalised or not, and
 * allocates through GLib, so it does not fail for lack of memory. */
#ifndef RIGGING_REPAIR_TWINS_H
#define RIGGING_REPAIR_TWINS_H

#include "datasets/rig.h"

#define TWIN_DISTANCE 1e-6   /* of the diagonal */
#define SEAM_DIFFERENCE 0.01 /* in L1, between normalised weights */

/* Every vertex is in one group, most of them alone. Groups are numbered by their first vertex. */
struct twins {
    double diagonal; /* of the mesh's bounding box */
    size_t group_count;
    uint32_t *groups; /* by vertex */
    /* Group g is members[starts[g]] up to members[starts[g + 1]], in increasing order. */
    uint32_t *starts;
    uint32_t *members;
};

/* Reads positions and triangles only. `keep_apart` leaves out vertices that merely touch: those
 * with surface all around them, and those whose surfaces face each other, as closed lips do. */
struct twins twins_find(const struct rig *rig, bool keep_apart);
void twins_free(struct twins *twins);

double mesh_diagonal(const struct rig *rig);

/* By vertex, the number of its loose part: triangles and twins hold a part together. For g_free. */
uint32_t *number_pieces(const struct rig *rig, const struct twins *twins);

struct seam_pairs {
    uint64_t count;
    uint32_t example[2]; /* two vertices, from among the worst */
    double example_difference;
};

/* The pairs of twins whose weights differ by more than SEAM_DIFFERENCE. */
struct seam_pairs count_seam_pairs(const struct rig *rig, const struct twins *twins);

/* Gives each group whose weights differ their mean. Returns how many vertices those groups have.
 * The last `rigid_vertices` belong to props, which must not bend: a group with any takes theirs. */
size_t weld_weights(struct rig *rig, const struct twins *twins, size_t rigid_vertices);

#endif
