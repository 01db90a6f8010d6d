/* An OBJ file whose attributes have been read. Its faces take a second pass over the file, so they
 * may come in any order and need no memory. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_H
#define DATASETS_FORMATS_OBJ_OBJ_H

#include "datasets/formats/obj/obj_syntax.h"

struct obj {
    struct text text;
    size_t counts[OBJ_ATTRIBUTES];
    float *values[OBJ_ATTRIBUTES]; /* xyz, uv and xyz; the caller may take them */
};

/* Borrows `path`. UVs are counted, but parsed only `with_uvs`. */
bool obj_open(struct obj *obj, const char *path, bool with_uvs, struct error *error);

/* `face_corner` counts through a face's corners, and is 0 throughout a line or point element. */
typedef bool obj_corner_visitor(const struct obj_corner *corner, size_t face_corner, void *context);

/* Checks and visits every corner. A visitor fails only for lack of memory. */
bool obj_each_corner(struct obj *obj, obj_corner_visitor *visit, void *context,
                     struct error *error);

/* Accepts a zeroed one, and one that failed to open. */
void obj_free(struct obj *obj);

#endif
