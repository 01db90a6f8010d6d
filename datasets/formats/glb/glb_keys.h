/* Keys as glTF and its readers want them. */
#ifndef DATASETS_FORMATS_GLB_GLB_KEYS_H
#define DATASETS_FORMATS_GLB_GLB_KEYS_H

#include "datasets/formats/glb/glb_steps.h"

struct glb_keys {
    enum interpolation interpolation;
    size_t width;           /* floats in a value */
    GArray *times, *values; /* floats. Times rise strictly, from 0 or later. */
};

/* A channel's keys, with one at `end` if they stop earlier. */
struct glb_keys glb_node_keys(const struct channel *channel, float end);

/* One set of keys for all of a node's weights. `channels` has the clip's for each morph, or NULL.
 */
struct glb_keys glb_weight_keys(struct glb_writer *writer, const struct morphs *morphs,
                                const GArray *weights, const struct channel *const *channels,
                                float end);

void glb_keys_clear(struct glb_keys *keys);

#endif
