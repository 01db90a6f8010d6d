/* tinygltf's document, seen from C. It holds structure only: gltf_schema.c has checked every index
 * and length, and buffers and images are kept from it. An absent index is -1. Pointers last as long
 * as the document. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_SHIM_H
#define DATASETS_FORMATS_GLTF_GLTF_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct gltf_document;

struct gltf_list {
    size_t count;
    const int *items;
};

struct gltf_outline {
    size_t nodes, skins, animations, scenes;
    struct gltf_list roots; /* of the default scene, or else the first */
};

struct gltf_node {
    const char *name;
    int mesh, skin;
    struct gltf_list children;
    const double *matrix, *translation, *rotation, *scale; /* each may be NULL */
};

struct gltf_mesh {
    const char *name;
    size_t primitives;
};

struct gltf_primitive {
    int mode, indices;
    size_t attributes, morph_targets;
    size_t joint_sets; /* JOINTS_n or WEIGHTS_n attributes, whichever are more */
};

struct gltf_skin {
    struct gltf_list joints;
    int inverse_binds;
};

struct gltf_animation {
    const char *name;
    size_t channels, samplers;
};

struct gltf_channel {
    int node, sampler;
    const char *path;
};

struct gltf_sampler {
    int input, output;
    const char *interpolation;
};

struct gltf_view {
    int buffer;
    size_t offset, length, stride;
};

struct gltf_array {
    int view;
    size_t offset, count;
    int component_type;
};

struct gltf_accessor {
    size_t width; /* components in an element; 0 for MAT2 and MAT3, which nothing here reads */
    bool normalised;
    struct gltf_array base, sparse_indices, sparse_values;
};

/* NULL on failure, with the cause in `message`. */
struct gltf_document *gltf_parse(const char *json, char *message, size_t message_size);
void gltf_document_free(struct gltf_document *document);

struct gltf_outline gltf_get_outline(const struct gltf_document *document);
struct gltf_node gltf_get_node(const struct gltf_document *document, size_t node);
struct gltf_mesh gltf_get_mesh(const struct gltf_document *document, size_t mesh);
struct gltf_primitive gltf_get_primitive(const struct gltf_document *document, size_t mesh,
                                         size_t primitive);
int gltf_get_attribute(const struct gltf_document *document, size_t mesh, size_t primitive,
                       const char *name);
struct gltf_skin gltf_get_skin(const struct gltf_document *document, size_t skin);
struct gltf_animation gltf_get_animation(const struct gltf_document *document, size_t animation);
struct gltf_channel gltf_get_channel(const struct gltf_document *document, size_t animation,
                                     size_t channel);
struct gltf_sampler gltf_get_sampler(const struct gltf_document *document, size_t animation,
                                     size_t sampler);
struct gltf_view gltf_get_view(const struct gltf_document *document, size_t view);
struct gltf_accessor gltf_get_accessor(const struct gltf_document *document, size_t accessor);

#ifdef __cplusplus
}
#endif

#endif
