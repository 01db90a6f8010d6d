/* Orders a stretch of vertices so that each block uses few joints. Bind sorts windows with it, and
 * prepare the mesh. It uses whole numbers only, so every CPU gets the same order. */
#ifndef SKINLAB_BLOCKS_SORT_H
#define SKINLAB_BLOCKS_SORT_H

#include "bound.h"

enum { MOST_SORTED = 1 << 16 }; /* vertices at once: they are numbered with 16 bits */

struct stretch_to_sort {
    size_t first;          /* the mesh's vertex that the numbers below count from */
    const uint32_t *moved; /* from skinlab_find_moved, or NULL */
    uint16_t *vertices;    /* sorted in place */
    size_t count;
};

/* For stretches of up to `capacity` vertices. */
struct sorter *skinlab_sorter_create(struct pool *scratch, const skinlab_mesh *mesh,
                                     size_t capacity);

/* For blocks of `lanes` vertices: 4, 8 or 16. */
void skinlab_sort(struct sorter *sorter, struct stretch_to_sort stretch, size_t lanes);

#endif
