/* A mesh lists its morph deltas by target. Bind and prepare need them by stretch of vertices. */
#ifndef SKINLAB_BLOCKS_DELTAS_H
#define SKINLAB_BLOCKS_DELTAS_H

#include "bound.h"

struct listed_delta {
    uint32_t delta; /* its place in the mesh's arrays */
    uint32_t target;
    uint32_t earlier; /* the listed delta before it that moves the same vertex, or NO_DELTA */
};
#define NO_DELTA UINT32_MAX

struct delta_lists {
    const skinlab_mesh *mesh;
    size_t stretch_vertices;
    /* Stretch s has the deltas from starts[s] up to starts[s + 1], in the order of their targets.
     */
    uint32_t *starts;
    struct listed_delta *deltas;
    uint32_t *moved;
    uint32_t *last; /* for each vertex that is moved, its last listed delta */
};

/* Leaves the lists zeroed for a mesh without morph targets. */
void skinlab_list_deltas(struct pool *scratch, const skinlab_mesh *mesh, size_t stretch_vertices,
                         struct delta_lists *lists);

/* For each vertex of the stretch, a bit for each target that moves it: the highest for the
 * stretch's first target, and the lowest for all from its 32nd on. NULL if none is moved. Valid
 * until the next call. */
const uint32_t *skinlab_find_moved(const struct delta_lists *lists, size_t stretch);

/* Whether two vertices of that stretch have the same deltas in their first `attributes`. */
bool skinlab_moved_alike(const struct delta_lists *lists, unsigned attributes, size_t a, size_t b);

#endif
