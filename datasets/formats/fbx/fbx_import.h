/* An FBX file as a scene. docs/fbx.md says what is read, and how. */
#ifndef DATASETS_FORMATS_FBX_FBX_IMPORT_H
#define DATASETS_FORMATS_FBX_FBX_IMPORT_H

#include "datasets/formats/fbx/fbx_nodes.h"
#include "datasets/formats/scene/scene.h"

/* One mesh as one model shows it. FBX weights and morphs a mesh's points; a point becomes a vertex
 * for each distinct normal, UV and material that it has. */
struct fbx_instance {
    const struct fbx_node *node;
    struct fbx_object *mesh;
    struct fbx_object *skin; /* or NULL */
    struct affine placement; /* from the mesh's points to the part's vertices */
    size_t point_count;
    uint32_t *first_vertices; /* of each point, and then their count */
};

/* A morph, and the property that holds its weight in percent. */
struct fbx_morph {
    const struct fbx_element *owner;
    const char *property;
    double percent;
};

struct fbx_import {
    GBytes *contents;
    struct fbx_file file;
    struct fbx_takes takes;
    struct fbx_nodes nodes;
    struct scene scene;
    GArray *instances; /* a part's `origin` is its place here */
    GArray *morphs;
    GHashTable *morph_numbers; /* by the element of a channel or, in 6.1, of a shape */
    /* Of each node of the scene: its global transform at rest, whether a clip changes that, and
     * whether it has a joint yet. */
    struct affine *globals;
    bool *moves, *jointed;
};

/* Borrows the bytes. Call fbx_import_clear even if it fails. */
bool fbx_import(struct fbx_import *import, GBytes *contents, struct error *error);
void fbx_import_clear(struct fbx_import *import);

/* The same, and on to a rig. */
bool fbx_read(GBytes *contents, struct rig *rig, struct model_notes *notes, struct error *error);

#endif
