/* Cuts polygons into triangles. */
#ifndef DATASETS_FORMATS_SCENE_POLYGON_H
#define DATASETS_FORMATS_SCENE_POLYGON_H

#include <stddef.h>
#include <stdint.h>

/* `corners` are `count` indices, at least 3, into `positions`, xyz. Writes count - 2 triangles of
 * those indices, wound as the polygon is. They cover just the polygon, concave or not, unless it
 * crosses itself or is concave with many thousands of corners. */
void polygon_triangulate(const float *positions, const uint32_t *corners, size_t count,
                         uint32_t *triangles);

#endif
