/* The numbers in a glTF file's accessors: strided, normalised, sparse or compressed. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_ACCESSOR_H
#define DATASETS_FORMATS_GLTF_GLTF_ACCESSOR_H

#include "datasets/formats/gltf/gltf_file.h"

/* An accessor's elements, of `width` numbers each, for g_free; or NULL. There must be `*count` of
 * them, unless that is 0; it is then set. */
float *gltf_read_floats(struct gltf_file *file, int accessor, size_t width, size_t *count,
                        struct error *error);
uint32_t *gltf_read_integers(struct gltf_file *file, int accessor, size_t width, size_t *count,
                             struct error *error);

#endif
