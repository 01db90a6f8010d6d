/* Turns an open glTF file into one .glb. It edits the file's own JSON and only ever appends to its
 * lists and its bytes, so whatever it does not know, such as an extension, still means the same. */
#ifndef DATASETS_FORMATS_GLTF_GLB_WRITER_H
#define DATASETS_FORMATS_GLTF_GLB_WRITER_H

#include "datasets/formats/gltf/gltf_file.h"

struct glb_writer {
    struct gltf_file *file;
    GString *binary;
    int view_count, accessor_count;
};

/* Gathers the buffers and the external images. End with glb_writer_clear, even if this fails. */
bool glb_writer_init(struct glb_writer *writer, struct gltf_file *file, struct error *error);
void glb_writer_clear(struct glb_writer *writer);

/* Appends `count` elements of 3, 4 or 16 floats or 16-bit integers, and returns the accessor. */
int glb_add_accessor(struct glb_writer *writer, const void *values, size_t count, size_t width,
                     enum component_type type, bool vertex_attribute);

/* Whole or not at all. */
bool glb_write(struct glb_writer *writer, const char *path, struct error *error);

/* Replaces or adds a member; a NULL `value` removes it. */
void set_member(cJSON *object, const char *name, cJSON *value);

/* To a list that is made if need be. Returns `item`. */
cJSON *append_item(cJSON *object, const char *name, cJSON *item);

#endif
