/* The steps of glb_export. They fill one glTF document, which starts as the source's own or as an
 * empty one. What it already holds is changed only where the rig differs; the rest is added. */
#ifndef DATASETS_FORMATS_GLB_GLB_STEPS_H
#define DATASETS_FORMATS_GLB_GLB_STEPS_H

#include "datasets/animate/morphing.h"
#include "datasets/formats/glb/glb_source.h"
#include "datasets/formats/glb/glb_writer.h"

/* One of the weights that a node gives its mesh. */
struct glb_weight {
    uint32_t morph;
    int32_t target; /* of the rig, if it is one of several shapes of its morph; else -1 */
};

struct glb_morphed_node {
    int node;
    GArray *weights; /* struct glb_weight */
};

struct glb_export {
    struct rig rig; /* a copy, which always has an animation */
    const struct glb_source *source;
    struct gltf_import *held; /* the source, if the document is its own; else NULL */
    struct glb_writer writer;
    int *nodes;            /* the document's number for each node of the rig, or -1 */
    bool *keyed;           /* by node of the rig */
    GArray *morphed_nodes; /* struct glb_morphed_node */
    GPtrArray *losses;
};

/* Notes something that the output does not hold. */
G_GNUC_PRINTF(2, 3) void glb_lose(struct glb_export *export, const char *format, ...);

/* Materials, textures and images. */
void glb_add_looks(struct glb_export *export);

/* In the source's document: transforms, and then weights and inverse binds. Both refuse a change
 * that it cannot hold. */
bool glb_mend_nodes(struct glb_export *export, struct error *error);
bool glb_mend_skins(struct glb_export *export, struct error *error);

/* In a new document: the nodes with one skin of all joints, and then the meshes. */
void glb_add_skeleton(struct glb_export *export);
bool glb_add_meshes(struct glb_export *export, struct error *error);

void glb_set_clips(struct glb_export *export);

/* Adds a node under `parent`, or for NULL to a new document's scene, and sets `*number`. `name` may
 * be NULL. */
cJSON *glb_add_node(struct glb_export *export, cJSON *parent, const char *name, int *number);

/* Of unit length, as glTF wants it. */
void normalise_rotation(float quaternion[4]);

/* Sets a node's translation, rotation and scale, and removes its matrix. */
void glb_set_transform(cJSON *json, const struct node *node);

/* Sets a primitive's JOINTS_n and WEIGHTS_n to those of these vertices of the rig. `slots` has the
 * skin's number for each joint, or -1 to leave its weight out; NULL for the joint's own number. */
void glb_set_weights(struct glb_export *export, cJSON *primitive, const uint32_t *vertices,
                     size_t count, const int32_t *slots);

static inline bool same_parts(const struct node *a, const struct node *b)
{
    return same_floats(a->translation, b->translation, 3) &&
           same_floats(a->rotation, b->rotation, 4) && same_floats(a->scale, b->scale, 3);
}

static inline double glb_weight_at(const struct morphs *morphs, struct glb_weight weight,
                                   double morph_weight)
{
    return weight.target < 0 ? morph_weight
                             : morph_target_weight(morphs, (size_t)weight.target, morph_weight);
}

#endif
