/* The marker file of `rig fit`: a JSON object of "NAME": [x, y, z], in the mesh's own space. */
#ifndef RIGGING_FIT_MARKERS_H
#define RIGGING_FIT_MARKERS_H

#include "rigging/weights/templates/warp.h"

/* Anchors the goals of the template's joints that are marked, in the frame of `mesh`. Fails unless
 * they are enough to place the template. `names` gets the markers' names by joint, each for g_free.
 */
bool markers_read(const char *path, const struct figure *template, const struct surface *mesh,
                  struct goal *goals, char **names, struct error *error);

#endif
