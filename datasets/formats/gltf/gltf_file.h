/* A .gltf or .glb file with its buffers. */
#ifndef DATASETS_FORMATS_GLTF_GLTF_FILE_H
#define DATASETS_FORMATS_GLTF_GLTF_FILE_H

#include "datasets/formats/gltf/gltf_document.h"

enum { GLB_MAGIC = 0x46546c67, GLB_JSON_CHUNK = 0x4e4f534a, GLB_BINARY_CHUNK = 0x004e4942 };

enum { LIMIT_NUMBERS_PER_BYTE = 64 };

struct gltf_file {
    char *folder;
    cJSON *json; /* all of it */
    struct gltf_document document;
    GPtrArray *buffers;            /* of GBytes; empty for a meshopt fallback that has no data */
    GPtrArray *unpacked_views;     /* by view: its bytes out of meshopt, or NULL */
    GPtrArray *unpacked_accessors; /* by accessor: its 32-bit components out of Draco, or NULL */
    GBytes *other_chunks;          /* of a GLB, for extensions; or NULL */
    size_t allowance;              /* numbers that may yet be unpacked */
};

/* By its first bytes or, failing that, by its name. */
bool gltf_recognise(const char *path, GBytes *contents);

/* End with gltf_close, even if this fails. */
bool gltf_open(struct gltf_file *file, const char *path, GBytes *contents, struct error *error);
void gltf_close(struct gltf_file *file);

/* Embedded data, or a file relative to the model; anything else is refused. */
GBytes *gltf_load_uri(const struct gltf_file *file, const char *uri, struct error *error);

/* Whether an extension is applied, or known to leave shapes and motion as they are. */
bool gltf_extension_is_harmless(const char *name);

/* Takes from the allowance, which keeps time and memory in proportion to the file's size when many
 * nodes or channels share one accessor, or an accessor has a count and no bytes. */
bool gltf_spend(struct gltf_file *file, size_t numbers, struct error *error);

#endif
