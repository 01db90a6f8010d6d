/* The steps of gltf_write_mended. Each patches what differs between two rigs, or refuses. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_MEND_STEPS_H
#define DATASETS_FORMATS_GLTF_GLTF_MEND_STEPS_H

#include "datasets/formats/gltf/glb_writer.h"
#include "datasets/formats/gltf/gltf_import.h"

struct mend {
    struct gltf_import import; /* of the source, with all its parts */
    struct glb_writer writer;
    const struct rig *before, *after;
};

/* Weights and inverse binds. */
bool mend_skins(struct mend *mend, struct error *error);

/* Node transforms and keys. */
bool mend_motion(struct mend *mend, struct error *error);

#endif
