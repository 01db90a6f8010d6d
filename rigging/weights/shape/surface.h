/* A mesh as solvers see it: welded, centred, and scaled to a diagonal of 1. */
#ifndef RIGGING_WEIGHTS_SHAPE_SURFACE_H
#define RIGGING_WEIGHTS_SHAPE_SURFACE_H

#include "datasets/generate/geometry.h"
#include "datasets/rig.h"
#include "rigging/weights/algebra/sparse.h"

#include <cglm/struct.h>

struct surface {
    size_t vertex_count;
    vec3s *positions;
    vec3s *normals;    /* unit, or zero at a vertex that has no area */
    double *areas;     /* never zero */
    uint32_t *islands; /* the number of the connected part that each is in */

    /* Less those that welding collapsed, and wound outwards where an island was inside out. */
    size_t triangle_count;
    uint32_t (*triangles)[3];

    uint32_t *welded;    /* for each vertex of the rig, its vertex here */
    uint32_t *originals; /* and the first of the rig's for each here */
    double centre[3], diagonal;
};

/* `groups` gives each of the rig's vertices a number below their count, equal for those to weld;
 * NULL welds none. Free the surface even on failure. */
bool surface_from_rig(struct surface *surface, const struct rig *rig, const uint32_t *groups,
                      struct error *error);
void surface_clear(struct surface *surface);

/* Between the rig's space and the surface's. */
vec3s surface_point(const struct surface *surface, const double point[3]);
void surface_point_back(const struct surface *surface, vec3s point, double result[3]);

/* After moving vertices: sets the normals and areas again. */
void surface_measure(struct surface *surface);

/* Along the normal, and twice as long as the area. */
vec3s surface_area_vector(const struct surface *surface, size_t triangle);

/* By solid angles: about 1 inside the surface, or more under layers, and 0 outside. */
double surface_winding(const struct surface *surface, vec3s point);
double triangle_winding(const struct surface *surface, size_t triangle, vec3s point);

/* With cotangent weights, which stay finite on degenerate triangles. */
struct sparse *surface_laplacian(const struct surface *surface);

#endif
