/* Adds morph targets to a window's blocks, before they are skinned. */
#ifndef SKINLAB_BLOCKS_MORPH_H
#define SKINLAB_BLOCKS_MORPH_H

#include "blocks/rows.h"

enum { PATCHES_AT_ONCE = 64 };

INLINE void add_patch(const struct window *window, struct patch patch, vector weight,
                      unsigned delta_rows, float *copy)
{
    const uint16_t *offset = window->patch_offsets + patch.first, *end = offset + patch.block_count;
    const float *deltas = window->deltas + (size_t)patch.first * delta_rows * LANES;
    ROLLED (; offset < end; offset++, deltas += delta_rows * LANES) {
        float *rows = copy + *offset;
        UNROLLED (unsigned row = 0; row < 3 * MOST_ATTRIBUTES; row++) {
            size_t at = row * LANES;
            if (row / 3 * 3 < delta_rows)
                store(rows + at, multiply_add(load(deltas + at), weight, load(rows + at)));
        }
    }
}

/* A bit for each patch. Which are active changes with each frame, so a branch on that would often
 * be mispredicted. */
INLINE uint64_t find_active(const struct patch *patches, size_t count, const float *weights)
{
    uint64_t active = 0;
    ROLLED (size_t p = count; p-- > 0;)
        active = 2 * active + !is_zero(weights[patches[p].target]);
    return active;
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
        const struct patch *patches = window->patches + first;
        uint64_t active =
            find_active(patches, smaller(PATCHES_AT_ONCE, window->patch_count - first), weights);
        if (active && morphed != copy)
            morphed = memcpy(copy, morphed, floats * WORD_BYTES);
        for (; active; active &= active - 1) {
            struct patch patch = patches[lowest_bit(active)];
            vector weight = splat(weights[patch.target]);
            /* A constant number of rows takes the decisions out of the loop. */
            if (SPECIALISED && blocks->delta_rows == 3)
                add_patch(window, patch, weight, 3, copy);
            else if (SPECIALISED && blocks->delta_rows == 6)
                add_patch(window, patch, weight, 6, copy);
            else
                add_patch(window, patch, weight, blocks->delta_rows, copy);
        }
    }
    return morphed;
}

#endif
