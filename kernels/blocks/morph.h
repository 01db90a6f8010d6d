/* Adds morph targets to a window's blocks, before they are skinned. */
#ifndef SKINLAB_BLOCKS_MORPH_H
#define SKINLAB_BLOCKS_MORPH_H

#include "blocks/rows.h"

enum { PATCHES_AT_ONCE = 64 };

INLINE void add_patch(const struct window *window, struct patch patch, vector weight,
                      unsigned delta_rows, float *copy, size_t block_floats)
{
    const uint16_t *block = window->patched_blocks + patch.first, *end = block + patch.block_count;
    const float *deltas = window->deltas + (size_t)patch.first * delta_rows * LANES;
    ROLLED (; block < end; block++, deltas += delta_rows * LANES) {
        float *rows = copy + *block * block_floats;
        UNROLLED (unsigned row = 0; row < 3 * MOST_ATTRIBUTES; row++) {
            size_t at = row * LANES;
            if (row / 3 * 3 < delta_rows)
                store(rows + at, multiply_add(load(deltas + at), weight, load(rows + at)));
        }
    }
}

/* Which targets are active changes with each frame, so a branch on that would often be
 * mispredicted. */
INLINE size_t list_active(const struct patch *patches, size_t count, const float *weights,
                          struct patch *active)
{
    size_t found = 0;
    ROLLED (size_t p = 0; p < count; p++) {
        active[found] = patches[p];
        found += !is_zero(weights[patches[p].target]);
    }
    return found;
}

/* Returns the blocks after STEP_MORPHED: in `copy`, or the window's own if no target is active. */
INLINE const float *morph_blocks(const struct blocks *blocks, const float *palette,
                                 const struct window *window, float *copy)
{
    size_t block_floats = block_rows(blocks->format) * LANES;
    size_t floats = (window->block_count - window->unmoved_blocks) * block_floats;
    const float *weights = palette + blocks->morph_weights;
    const float *morphed = window->vertices + window->unmoved_blocks * block_floats;
    for (size_t first = 0; first < window->patch_count; first += PATCHES_AT_ONCE) {
        struct patch active[PATCHES_AT_ONCE];
        size_t count = smaller(PATCHES_AT_ONCE, window->patch_count - first);
        count = list_active(window->patches + first, count, weights, active);
        if (count > 0 && morphed != copy)
            morphed = memcpy(copy, morphed, floats * WORD_BYTES);
        ROLLED (size_t p = 0; p < count; p++) {
            vector weight = splat(weights[active[p].target]);
            /* A constant number of rows takes the decisions out of the loop. */
            if (SPECIALISED && blocks->delta_rows == 3)
                add_patch(window, active[p], weight, 3, copy, block_floats);
            else if (SPECIALISED && blocks->delta_rows == 6)
                add_patch(window, active[p], weight, 6, copy, block_floats);
            else
                add_patch(window, active[p], weight, blocks->delta_rows, copy, block_floats);
        }
    }
    return morphed;
}

#endif
