/* The mesh of a rig as a Wavefront OBJ file. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_MESH_H
#define DATASETS_FORMATS_OBJ_OBJ_MESH_H

#include "datasets/rig.h"

#include <stdio.h>

/* Makes a rig with no joints and no influences: a vertex per `v` line, with the normal and the UV
 * of the first face corner that uses it. Polygons become triangles. */
bool obj_read_mesh(const char *path, struct rig *rig, struct error *error);

/* Positions, UVs, normals and triangles, whole or not at all. A mesh that is still as its
 * mesh_file has it is written as a copy of that file. */
bool obj_print_mesh(FILE *stream, const struct rig *rig, struct error *error);
bool obj_write_mesh(const char *path, const struct rig *rig, struct error *error);

#endif
