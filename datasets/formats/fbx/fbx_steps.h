/* The steps of fbx_import, in their order. */
#ifndef DATASETS_FORMATS_FBX_FBX_STEPS_H
#define DATASETS_FORMATS_FBX_FBX_STEPS_H

#include "datasets/formats/fbx/fbx_import.h"

bool fbx_add_nodes(struct fbx_import *import, struct error *error);
bool fbx_add_morphs(struct fbx_import *import, struct error *error);
bool fbx_add_clips(struct fbx_import *import, struct error *error);
void fbx_add_materials(struct fbx_import *import);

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
