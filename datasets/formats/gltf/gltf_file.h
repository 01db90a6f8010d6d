/* A .gltf or .glb file with its buffers, and the numbers in its accessors. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_FILE_H
#define DATASETS_FORMATS_GLTF_GLTF_FILE_H

#include "datasets/formats/gltf/gltf_shim.h"
#include "support/error.h"

#include <cJSON.h>
#include <glib.h>
#include <stdint.h>

enum { GLB_MAGIC = 0x46546c67, GLB_JSON_CHUNK = 0x4e4f534a, GLB_BINARY_CHUNK = 0x004e4942 };

enum { LIMIT_NUMBERS_PER_BYTE = 64 };

enum component_type {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
};

struct gltf_file {
    char *folder;
    cJSON *json; /* all of it */
    struct gltf_document *document;
    GPtrArray *buffers;   /* of GBytes */
    GBytes *other_chunks; /* of a GLB, for extensions; or NULL */
    size_t allowance;     /* numbers that may yet be unpacked */
};

static inline cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* The bytes of a regular file within the size limit, or NULL. */
GBytes *map_file(const char *path, struct error *error);

/* By its first bytes or, failing that, by its name. */
bool gltf_recognise(const char *path, GBytes *contents);

/* End with gltf_close, even if this fails. */
bool gltf_open(struct gltf_file *file, const char *path, GBytes *contents, struct error *error);
void gltf_close(struct gltf_file *file);

/* Embedded data, or a file relative to the model; anything else is refused. */
GBytes *gltf_load_uri(const struct gltf_file *file, const char *uri, struct error *error);

/* Checks the type and range of every property that a rig needs, and has tinygltf read those. */
struct gltf_document *gltf_document_create(const cJSON *json, struct error *error);

/* Whether an extension is known to leave shapes and motion as they are. */
bool gltf_extension_is_harmless(const char *name);

/* Takes from the allowance, which keeps time and memory in proportion to the file's size when many
 * nodes or channels share one accessor, or an accessor has a count and no bytes. */
bool gltf_spend(struct gltf_file *file, size_t numbers, struct error *error);

/* An accessor's elements, of `width` numbers each, for g_free; or NULL. There must be `*count` of
 * them, unless that is 0; it is then set. */
float *gltf_read_floats(struct gltf_file *file, int accessor, size_t width, size_t *count,
                        struct error *error);
uint32_t *gltf_read_integers(struct gltf_file *file, int accessor, size_t width, size_t *count,
                             struct error *error);

#endif
