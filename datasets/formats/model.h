/* Model files of every format. docs/models.md says how a scene becomes one rig. */
#ifndef DATASETS_FORMATS_MODEL_H
#define DATASETS_FORMATS_MODEL_H

#include "datasets/formats/scene/notes.h"
#include "datasets/rig.h"

/* Fills a rig in its rest pose, with names, parents and an animation, which may have no clip.
 * Weights are as the file has them, less the zeros: finite, positive and on joints that exist.
 * Normals, tangents and UVs are NULL if no mesh has them. On failure both are left zeroed. */
bool model_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error);

/* Writes any rig as the .glb file `output`, whole or not at all, and warns of each thing that it
 * cannot hold. `path` is what the rig's mesh was read from. If that is a model file, or the rig
 * has a mesh_file, the output has its materials. Of a glTF file it has all that the rig leaves as
 * it was. */
bool model_write_glb(const char *path, const struct rig *rig, const char *output,
                     warning_sink *warn, struct error *error);

/* Writes the FBX file `source` as `output`, with what a repair changed between `before`, the rig as
 * read from it, and `after`. Warns of each thing that FBX cannot hold. */
bool model_write_fbx(const char *source, const struct rig *before, const struct rig *after,
                     const char *output, warning_sink *warn, struct error *error);

#endif
