/* Meshopt packs buffer views, and Draco whole primitives. Both are unpacked on demand, and the
 * file's JSON and buffers stay as they are. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_COMPRESSION_H
#define DATASETS_FORMATS_GLTF_GLTF_COMPRESSION_H

#include "datasets/formats/gltf/gltf_file.h"

/* The `plain.length` bytes of a view, which last as long as the file is open; or NULL. */
const uint8_t *gltf_view_bytes(struct gltf_file *file, int index, struct error *error);

/* Whether the primitive has no plain copy of what Draco holds. */
bool gltf_needs_draco(const struct gltf_file *file, const struct gltf_primitive *primitive);

/* Call before reading the primitive's accessors. */
bool gltf_unpack_primitive(struct gltf_file *file, const struct gltf_primitive *primitive,
                           struct error *error);

#endif
