/* An OBJ file as a scene of one rigid part, with the materials of its .mtl files. Unlike the rest
 * of this folder it uses GLib, and transformer does without it. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_IMPORT_H
#define DATASETS_FORMATS_OBJ_OBJ_IMPORT_H

#include "datasets/formats/scene/scene.h"

/* By its name. */
bool obj_recognise(const char *path);

/* The vertices are first those of obj_read_mesh, and then one for each further UV, normal or
 * material that a `v` line is used with. `*points` gets the `v` line of each, for g_free.
 * Starts `scene`; end with scene_clear, even if this fails. */
bool obj_import(struct scene *scene, const char *path, uint32_t **points, struct error *error);

#endif
