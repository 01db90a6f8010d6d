/* The Draco library, seen from C. */
#ifndef DATASETS_FORMATS_GLTF_DRACO_H
#define DATASETS_FORMATS_GLTF_DRACO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

/* NULL on failure, with the cause in `message`. */
struct draco_mesh *draco_decode(const void *bytes, size_t size, char *message, size_t message_size);
void draco_free(struct draco_mesh *mesh);

size_t draco_vertex_count(const struct draco_mesh *mesh);
size_t draco_triangle_count(const struct draco_mesh *mesh);

void draco_copy_triangles(const struct draco_mesh *mesh, uint32_t *corners);

/* Writes `width` components a vertex, as the bits of floats or of 32-bit integers. */
bool draco_copy_attribute(const struct draco_mesh *mesh, int id, size_t width, bool floats,
                          uint32_t *bits);

#ifdef __cplusplus
}
#endif

#endif
