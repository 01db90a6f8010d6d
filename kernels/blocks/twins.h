/* Finds twins: vertices that are skinned to the same bytes, as at UV seams. */
#ifndef SKINLAB_BLOCKS_TWINS_H
#define SKINLAB_BLOCKS_TWINS_H

#include "blocks/deltas.h"
#include "blocks/layout.h"
#include "blocks/sort.h"

bool skinlab_same_influences(const skinlab_mesh *mesh, size_t a, size_t b);

/* For stretches of up to `capacity` vertices. */
struct twin_finder *skinlab_twin_finder_create(struct pool *scratch, const skinlab_mesh *mesh,
                                               const struct delta_lists *deltas,
                                               struct format format, size_t capacity);

/* Two vertices of the stretch, counted from its first. */
bool skinlab_are_twins(const struct twin_finder *finder, struct stretch_to_sort stretch, size_t a,
                       size_t b);

/* For each vertex of the stretch, its first twin, which may be itself. The stretch's list is not
 * used. The result is valid until the next call. */
const uint16_t *skinlab_find_twins(struct twin_finder *finder, struct stretch_to_sort stretch);

#endif
