/* A glTF file as a scene, and where in the file each piece of the scene came from. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_IMPORT_H
#define DATASETS_FORMATS_GLTF_GLTF_IMPORT_H

#include "datasets/formats/gltf/gltf_file.h"
#include "datasets/formats/scene/scene.h"

struct gltf_origin {
    size_t node, mesh;
    const struct gltf_primitive *primitive;
    int skin; /* -1 for a rigid part */
};

/* A run of the scene's morphs. */
struct gltf_morphs {
    uint32_t first;
    size_t count;
};

struct gltf_import {
    struct gltf_file file;
    struct scene scene;
    uint32_t *node_numbers;     /* in the scene, of each node of the file */
    struct gltf_morphs *morphs; /* of each node of the file */
    GPtrArray *skin_joints;     /* per skin, the uint16_t number of each joint; NULL if unused */
    GPtrArray *skin_moves;      /* per skin, the struct affine that its vertices got; or NULL */
    uint16_t *first_joints;     /* by node of the scene: its first joint's number plus 1, or 0 */
    GArray *origins;            /* by part.origin */
};

/* End with gltf_import_clear, even if this fails. */
bool gltf_import(struct gltf_import *import, const char *path, GBytes *contents,
                 struct error *error);
void gltf_import_clear(struct gltf_import *import);

/* Of one of the scene's parts, which may have been arranged. */
static inline struct gltf_origin gltf_origin_of(const struct gltf_import *import, size_t part)
{
    return g_array_index(import->origins, struct gltf_origin,
                         g_array_index(import->scene.parts, struct part, part).origin);
}

/* Adds its joints. */
bool gltf_import_skin(struct gltf_import *import, int index, struct error *error);

/* Adds the primitive as a part. Its skin's joints must have been added. */
bool gltf_import_primitive(struct gltf_import *import, struct gltf_origin origin,
                           struct error *error);

/* The morphs of a node that shows a mesh, their targets in one primitive, and keys for them. */
bool gltf_import_morphs(struct gltf_import *import, size_t node, struct error *error);
bool gltf_import_targets(struct gltf_import *import, struct gltf_origin origin, struct rig *mesh,
                         struct error *error);
bool gltf_import_weight_keys(struct gltf_import *import, int node, struct gltf_sampler sampler,
                             struct error *error);

/* False for a channel that moves no node. */
bool gltf_channel_path(struct gltf_channel channel, enum channel_path *path);

/* By enum channel_path. */
extern const char *const gltf_path_names[3];

#endif
