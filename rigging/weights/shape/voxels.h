/* The solid that a surface encloses, as cubic cells. */
#ifndef RIGGING_WEIGHTS_SHAPE_VOXELS_H
#define RIGGING_WEIGHTS_SHAPE_VOXELS_H

#include "rigging/weights/shape/surface.h"

enum { LEAST_RESOLUTION = 8, MOST_RESOLUTION = 512 };

/* A place is an index into the whole grid, and a cell a number among the solid places. Every solid
 * place has all 26 neighbours inside the grid. */
struct voxels {
    int size[3], strides[3];
    float side;     /* of a cell */
    int32_t *cells; /* at each place, or -1 */
    size_t count;
    int32_t *places; /* of each cell */
};

/* `resolution` is the number of cells along the longest side. For 0 it is chosen, up to `most`, so
 * that the solid has about `cells` cells. */
struct voxels voxels_create(const struct surface *surface, size_t resolution, size_t cells,
                            size_t most);
void voxels_free(struct voxels *voxels);

vec3s voxels_centre(const struct voxels *voxels, int place);

/* The place that holds the point, or -1 in the grid's empty border and beyond. */
int voxels_place(const struct voxels *voxels, vec3s point);

/* The step from a place to one of the 27 around it, itself included. */
static inline int voxels_step(const struct voxels *voxels, int neighbour)
{
    return (neighbour % 3 - 1) * voxels->strides[0] + (neighbour / 3 % 3 - 1) * voxels->strides[1] +
           (neighbour / 9 - 1) * voxels->strides[2];
}

#endif
