/* Twins: vertices at one point, as a mesh has along its UV and normal seams. No edge joins them,
 * so they fly apart unless their weights agree.
 *
 * Everything in rigging/ takes weights as the source had them, normalised or not, and
 * allocates through GLib, so it does not fail for lack of memory. */
#ifndef RIGGING_TWINS_H
#define RIGGING_TWINS_H

#include "rigging/touching.h"

#define TWIN_DISTANCE 1e-6 /* of the diagonal */

/* Every vertex is in one group, most of them alone. Groups are numbered by their first vertex. */
struct twins {
    double diagonal; /* of the mesh's bounding box */
    size_t group_count;
    uint32_t *groups; /* by vertex */
    /* Group g is members[starts[g]] up to members[starts[g + 1]], in increasing order. */
    uint32_t *starts;
    uint32_t *members;
};

struct twins twins_find(const struct rig *rig, enum touch_rule rule);

/* For a model whose last vertices are unskinned meshes. Those only touch each other: welding them
 * would bend them. */
struct twins twins_of_model(const struct rig *rig, enum touch_rule rule, size_t rigid_vertices);

void twins_free(struct twins *twins);

/* The first vertex of the group that the vertex is in. */
static inline uint32_t first_twin(const struct twins *twins, size_t vertex)
{
    return twins->members[twins->starts[twins->groups[vertex]]];
}

double mesh_diagonal(const struct rig *rig);

/* By vertex, the number of its loose part: triangles and twins hold a part together. For g_free. */
uint32_t *number_pieces(const struct rig *rig, const struct twins *twins);

#endif
