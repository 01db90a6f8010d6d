/* What fbx_import gathers, and its steps in their order. */
#ifndef DATASETS_FORMATS_FBX_FBX_STEPS_H
#define DATASETS_FORMATS_FBX_FBX_STEPS_H

#include "datasets/formats/fbx/fbx_nodes.h"
#include "datasets/formats/scene/scene.h"

struct fbx_cluster {
    const struct fbx_object *object;
    int32_t joint; /* of the scene, or -1 if it weights nothing */
};

/* One mesh as one model shows it. FBX weights and morphs a mesh's points; a point becomes a vertex
 * for each distinct normal, UV and material that it has. */
struct fbx_instance {
    const struct fbx_node *node;
    struct fbx_object *mesh;
    struct fbx_object *skin; /* or NULL */
    struct affine placement; /* from the mesh's points to the part's vertices */
    size_t point_count;
    uint32_t *first_vertices; /* of each point, and then their count */
    GArray *clusters;         /* of its skin */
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
    bool unbound; /* whether it has bones, and no skin */
};

bool fbx_add_nodes(struct fbx_import *import, struct error *error);
bool fbx_add_morphs(struct fbx_import *import, struct error *error);
bool fbx_add_clips(struct fbx_import *import, struct error *error);
/* A file without a skin has its bones for joints, bound as they stand at rest. */
bool fbx_add_unbound_bones(struct fbx_import *import, struct error *error);
bool fbx_add_materials(struct fbx_import *import, struct error *error);

/* The rest are for each instance. This one sets its `placement`. */
bool fbx_place_instance(struct fbx_import *import, struct fbx_instance *instance,
                        struct error *error);

/* Fills in the vertices and triangles, and the instance's points. */
bool fbx_read_mesh(struct fbx_import *import, struct fbx_instance *instance, struct part *part,
                   struct error *error);
bool fbx_read_skin(struct fbx_import *import, const struct fbx_instance *instance, struct rig *mesh,
                   struct error *error);
bool fbx_read_shapes(struct fbx_import *import, const struct fbx_instance *instance,
                     struct rig *mesh, struct error *error);

/* Reads the child that holds a 4x4 matrix. If there is none, or it is all zero, `affine` stays. */
bool fbx_read_matrix(struct fbx_tree *tree, const struct fbx_element *parent, const char *name,
                     struct affine *affine, struct error *error);

/* What moves the normals when `placement` moves the points: they keep their length if it is
 * uniform. */
struct affine fbx_normal_placement(const struct affine *placement);

#endif
