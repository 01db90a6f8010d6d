/* The JSON and the bytes of a .glb file. It only ever appends to lists and bytes, so whatever it
 * does not know in a file that it starts from, such as an extension, still means the same. */
#ifndef DATASETS_FORMATS_GLB_GLB_WRITER_H
#define DATASETS_FORMATS_GLB_GLB_WRITER_H

#include "datasets/formats/gltf/gltf_file.h"

struct glb_writer {
    struct gltf_file *file; /* that owns `json`, or NULL */
    cJSON *json;
    GString *binary;
    GHashTable *counts;    /* of the lists that glb_add has met, by name */
    GHashTable *times;     /* accessors, by their bytes */
    const char *too_large; /* what glb_has_room refused, or NULL */
};

/* Starts from the JSON and buffers of `file`, which it edits; for NULL, from an empty scene. */
void glb_writer_init(struct glb_writer *writer, struct gltf_file *file);
void glb_writer_clear(struct glb_writer *writer);

/* Appends an empty object to one of the top lists, such as "nodes", and sets `*number`. */
cJSON *glb_add(struct glb_writer *writer, const char *list, int *number);

enum glb_use { GLB_DATA = 0, GLB_VERTICES = 34962, GLB_INDICES = 34963 };

/* These return the new element's number. An element has 1, 2, 3, 4 or 16 components: floats, or
 * unsigned integers of 16 or 32 bits. */
int glb_add_view(struct glb_writer *writer, const void *bytes, size_t size, enum glb_use use);
int glb_add_accessor(struct glb_writer *writer, const void *values, size_t count, size_t width,
                     enum component_type type, enum glb_use use);

/* Channels with the same times share an accessor. */
int glb_add_times(struct glb_writer *writer, const float *times, size_t count);

/* `count` vectors, all zero but for the `changed` ones, whose places ascend. */
int glb_add_sparse(struct glb_writer *writer, size_t count, const uint32_t *places,
                   const float *values, size_t changed);

/* For what glTF pads to a table far larger than the rig. After a refusal, glb_write fails. */
bool glb_has_room(struct glb_writer *writer, size_t size, const char *what);

/* Whole or not at all. */
bool glb_write(struct glb_writer *writer, const char *path, struct error *error);

/* Replaces or adds a member; a NULL `value` removes it. */
void set_member(cJSON *object, const char *name, cJSON *value);
void set_number(cJSON *object, const char *name, double value);

/* Unless the name is NULL or empty. */
void set_name(cJSON *object, const char *name);

/* To a list that is made if need be. Returns `item`. */
cJSON *append_item(cJSON *object, const char *name, cJSON *item);

#endif
