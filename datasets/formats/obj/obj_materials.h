/* The .mtl files that an OBJ file names. */
#ifndef DATASETS_FORMATS_OBJ_OBJ_MATERIALS_H
#define DATASETS_FORMATS_OBJ_OBJ_MATERIALS_H

#include "datasets/formats/scene/scene.h"

/* Fills in those of the scene's materials that the files of one `mtllib` line define. `numbers` has
 * them by name. A material changes no shape, so a file that cannot be read is only noted. */
void obj_read_materials(struct scene *scene, GHashTable *numbers, const char *model,
                        const char *files);

#endif
