/* Which node of a file of clips is which node of a rig, by name. Uses GLib. */
#ifndef DATASETS_CLIPS_MATCH_H
#define DATASETS_CLIPS_MATCH_H

#include "datasets/animate/animation.h"
#include "datasets/morph.h"

/* For each of the rig's nodes, the file's node or -1; none comes twice. For g_free. Equal names
 * match first. The rest match without regard to case, punctuation, and a prefix that either side
 * puts before its names, such as "mixamorig:". Both must have node names. */
int32_t *match_nodes(const struct animation *rig, const struct animation *file);

/* Likewise for morphs. A face and its teeth often have morphs of one name. These pair up in order,
 * and where the file has fewer, its last serves the rest. */
int32_t *match_morphs(const struct morphs *rig, const struct morphs *file);

#endif
