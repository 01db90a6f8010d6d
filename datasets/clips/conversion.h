/* How keys that were made for a node of another file become keys for a rig's node. Uses GLib. */
#ifndef DATASETS_CLIPS_CONVERSION_H
#define DATASETS_CLIPS_CONVERSION_H

#include "datasets/animate/animation.h"

#include <cglm/struct.h>

/* A rotation q becomes before x q x after; a translation t, offset + unit x (before x t); a scale
 * s, growth x s. All three are linear, so curves keep their shape between keys. */
struct conversion {
    versors before, after;
    vec3s offset;
    float unit, growth;
    bool needs_rotation; /* the rig's own rest rotation will not do where a clip has none */
};

/* One for each node of the rig, for g_free. `matches` is from match_nodes, and holds a joint. */
struct conversion *conversions_create(const struct animation *rig, const struct animation *file,
                                      const int32_t *matches);

void conversion_apply(const struct conversion *conversion, struct channel *channel);

#endif
