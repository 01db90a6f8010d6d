/* Writes any rig as one .glb file. */
#ifndef DATASETS_FORMATS_GLB_GLB_EXPORT_H
#define DATASETS_FORMATS_GLB_GLB_EXPORT_H

#include "datasets/formats/glb/glb_source.h"

enum glb_outcome { GLB_FAILED, GLB_WRITTEN, GLB_SOURCE_UNFIT };

/* With `in_source`, the output is the source's own glTF with only what differs replaced. That edits
 * the source's JSON, and gives GLB_SOURCE_UNFIT and the reason if it cannot hold the rig. Otherwise
 * only the source's looks are kept. Once written, each thing that was lost gets a warning. */
enum glb_outcome glb_export(const struct rig *rig, struct glb_source *source, bool in_source,
                            const char *output, warning_sink *warn, struct error *error);

/* Whether a repair, or new clips, could have made `rig` of `source`: it has the same mesh, nodes
 * and joints. */
bool glb_same_structure(const struct rig *source, const struct rig *rig);

#endif
