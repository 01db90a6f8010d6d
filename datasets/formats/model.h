/* Model files of every format. docs/models.md says how a scene becomes one rig. */
#ifndef DATASETS_FORMATS_MODEL_H
#define DATASETS_FORMATS_MODEL_H

#include "datasets/formats/scene/notes.h"
#include "datasets/rig.h"

/* Fills a rig in its rest pose, with names, parents and an animation, which may have no clip.
 * Weights are as the file has them, less the zeros: finite, positive and on joints that exist.
 * Normals, tangents and UVs are NULL if no mesh has them. On failure both are left zeroed. */
bool model_read(const char *path, struct rig *rig, struct model_notes *notes, struct error *error);

/* Writes the glTF file `source` as the .glb file `output`, with whatever a repair changed between
 * `before`, the rig as loaded from `source` (normalised or not), and `after`: weights, inverse
 * binds, node transforms and the values of keys. The rest of the file is kept. The two rigs must
 * have the same vertices, joints, nodes and channels. Refuses a change that glTF cannot hold. */
bool model_write_mended(const char *source, const struct rig *before, const struct rig *after,
                        const char *output, struct error *error);

#endif
