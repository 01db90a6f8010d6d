/* Writes a glTF file back with only a repair changed. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_MEND_H
#define DATASETS_FORMATS_GLTF_GLTF_MEND_H

#include "datasets/rig.h"

#include <glib.h>

/* As model_write_mended. */
bool gltf_write_mended(const char *source, GBytes *contents, const struct rig *before,
                       const struct rig *after, const char *output, struct error *error);

#endif
