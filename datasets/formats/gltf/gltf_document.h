/* The properties of a glTF file that a rig needs, as C structs whose types and indices have been
 * checked. An absent index is -1, an absent name is "" and an absent list is empty. The document
 * borrows from the JSON that it was read from; `json` members lead back there. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_DOCUMENT_H
#define DATASETS_FORMATS_GLTF_GLTF_DOCUMENT_H

#include "support/error.h"
#include "support/json.h"

#include <stdint.h>

#define GLTF_LIST(type)                                                                            \
    struct {                                                                                       \
        size_t count;                                                                              \
        __typeof__(type) *items;                                                                   \
    }

enum component_type {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
};

enum { MODE_POINTS = 0, MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

struct gltf_buffer {
    cJSON *json;
    const char *uri;
    size_t length;
    bool is_fallback; /* for readers without meshopt; it need hold no data */
};

enum { MESHOPT_ATTRIBUTES, MESHOPT_TRIANGLES, MESHOPT_INDICES };
enum { MESHOPT_NO_FILTER, MESHOPT_OCTAHEDRAL, MESHOPT_QUATERNION, MESHOPT_EXPONENTIAL };

struct gltf_range {
    cJSON *json;
    int buffer;
    size_t offset, length, stride;
};

struct gltf_view {
    struct gltf_range plain;
    struct gltf_range packed; /* by meshopt, if it has `json` */
    size_t count;
    int mode, filter;
};

struct gltf_array {
    int view;
    size_t offset, count, component_type;
};

struct gltf_accessor {
    int type; /* in gltf_type_names */
    bool normalised;
    struct gltf_array base, sparse_indices, sparse_values; /* the indices have the sparse count */
};

struct gltf_target {
    int positions, normals, tangents;
};

struct gltf_primitive {
    cJSON *json;
    GHashTable *attributes; /* for gltf_lookup */
    int indices;
    size_t mode;
    GLTF_LIST(struct gltf_target) targets;
    int draco_view;
    GHashTable *draco_attributes; /* NULL without Draco */
};

struct gltf_mesh {
    cJSON *json;
    const char *name;
    GLTF_LIST(struct gltf_primitive) primitives;
    GLTF_LIST(float) weights;
};

struct gltf_node {
    cJSON *json;
    const char *name;
    int mesh, skin;
    GLTF_LIST(int) children;
    GLTF_LIST(float) matrix, translation, rotation, scale, weights;
};

struct gltf_skin {
    cJSON *json;
    GLTF_LIST(int) joints;
    int inverse_binds;
};

struct gltf_channel {
    cJSON *json;
    size_t sampler; /* not checked */
    int node;
    const char *path;
};

struct gltf_sampler {
    cJSON *json;
    int input, output;
    int interpolation; /* an enum interpolation */
};

struct gltf_animation {
    cJSON *json;
    const char *name;
    GLTF_LIST(struct gltf_channel) channels;
    GLTF_LIST(struct gltf_sampler) samplers;
};

struct gltf_scene {
    GLTF_LIST(int) roots;
};

struct gltf_document {
    GLTF_LIST(struct gltf_buffer) buffers;
    GLTF_LIST(struct gltf_view) views;
    GLTF_LIST(struct gltf_accessor) accessors;
    GLTF_LIST(struct gltf_mesh) meshes;
    GLTF_LIST(struct gltf_node) nodes;
    GLTF_LIST(struct gltf_skin) skins;
    GLTF_LIST(struct gltf_animation) animations;
    GLTF_LIST(struct gltf_scene) scenes;
    int scene;
    GPtrArray *lists, *maps; /* all that it owns */
};

/* End with gltf_document_clear, even if this fails. */
bool gltf_document_read(struct gltf_document *document, cJSON *json, struct error *error);
void gltf_document_clear(struct gltf_document *document);

static inline cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* The number that a map of attributes has under this name, or -1. `map` may be NULL. */
int gltf_lookup(GHashTable *map, const char *name);

/* JOINTS_n or WEIGHTS_n attributes, whichever are more. */
size_t gltf_joint_sets(const struct gltf_primitive *primitive);

/* Components in an element; 0 for MAT2 and MAT3, which nothing here reads. */
size_t gltf_width(const struct gltf_accessor *accessor);

/* These end in NULL. The second is by enum interpolation. */
extern const char *const gltf_type_names[], *const gltf_interpolation_names[];

#endif
