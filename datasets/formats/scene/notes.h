/* What an importer finds in a file besides the rig. */
#ifndef DATASETS_FORMATS_SCENE_NOTES_H
#define DATASETS_FORMATS_SCENE_NOTES_H

#include "datasets/formats/scene/material.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A run of the rig's vertices and triangles: one primitive, as one node shows it. */
struct model_mesh {
    char *name;
    bool skinned; /* else a rigid part, whose vertices have one influence */
    size_t first_vertex;
    size_t vertex_count;
    size_t triangle_count;
};

/* The name without a primitive's number, for g_free. */
char *model_mesh_stem(const struct model_mesh *mesh);

/* What a file may show that neither the rig nor the materials hold. */
enum unread {
    UNREAD_COLOURS = 1 << 0,  /* of vertices */
    UNREAD_UV_SETS = 1 << 1,  /* past the first */
    UNREAD_TEXTURES = 1 << 2, /* of kinds that a material lacks */
    UNREAD_MATERIALS = 1 << 3,
    UNREAD_CAMERAS = 1 << 4,
    UNREAD_LIGHTS = 1 << 5,
    UNREAD_TEXTURE_PLACES = 1 << 6, /* offsets and scales */
    UNREAD_MATERIAL_FILES = 1 << 7,
    UNREAD_EXTRAS = 1 << 8
};

/* Such as "vertex colours and cameras". Interned. */
const char *model_unread_text(unsigned unread);

struct model_notes {
    unsigned unread;
    size_t mesh_count;
    struct model_mesh *meshes;
    size_t material_count; /* none from glTF, whose own JSON says more */
    struct material *materials;
    int32_t *triangle_materials; /* of each of the rig's triangles, or -1; NULL without materials */
    size_t warning_count;
    char **warnings; /* a line each that starts with the file's name */
};

/* Accepts zeroed notes, and leaves them zeroed. */
void model_notes_free(struct model_notes *notes);

#endif
