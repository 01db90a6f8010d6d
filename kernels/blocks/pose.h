/* The `pose` and `morph` of the block kernels, which fill the palette of layout.h. */
#ifndef SKINLAB_BLOCKS_POSE_H
#define SKINLAB_BLOCKS_POSE_H

#include "blocks/blend.h"
#include "scalar/matrix.h"

/* A column of the product in each quad: a's columns, times the four numbers of b's. */
INLINE void multiply_matrices(const float *a, const float *b, float *product)
{
    vector x = splat_quad(a), y = splat_quad(a + 4), z = splat_quad(a + 8), w = splat_quad(a + 12);
    UNROLLED (int at = 0; at < MATRIX_FLOATS; at += LANES) {
        vector columns = load(b + at);
        vector sum = multiply(x, SHUFFLE(columns, columns, 0, 0, 0, 0));
        sum = multiply_add(y, SHUFFLE(columns, columns, 1, 1, 1, 1), sum);
        sum = multiply_add(z, SHUFFLE(columns, columns, 2, 2, 2, 2), sum);
        store(product + at, multiply_add(w, SHUFFLE(columns, columns, 3, 3, 3, 3), sum));
    }
}

/* Fills the entries after the joints. */
static void derive_entries(const struct blocks *blocks, float *palette)
{
    const struct difference *at = blocks->differences, *end = at + blocks->difference_count;
    float *to = palette + blocks->bound.joint_count * MATRIX_FLOATS;
    memset(to, 0, MATRIX_FLOATS * sizeof(float));
    ROLLED (; at < end; at++) {
        const float *joint = entry_at(palette, at->joint), *base = entry_at(palette, at->base);
        to += MATRIX_FLOATS;
        UNROLLED (int i = 0; i < MATRIX_FLOATS; i += LANES)
            store(to + i, subtract(load(joint + i), load(base + i)));
    }
}

static void pose(const skinlab_bound *head, const float *matrices, void *memory)
{
    const struct blocks *blocks = (const struct blocks *)head;
    const struct bound *bound = &blocks->bound;
    const float *inverse_binds = bound->inverse_binds;
    float *palette = memory, *extras = palette + blocks->entry_count * MATRIX_FLOATS;
    ROLLED (size_t at = 0, end = bound->joint_count * MATRIX_FLOATS; at < end; at += MATRIX_FLOATS)
        multiply_matrices(matrices + at, inverse_binds + at, palette + at);
    derive_entries(blocks, palette);
    if (bound->inverse_transpose || bound->quaternions)
        skinlab_pose_extras(bound, palette, extras);
    if (bound->inverse_transpose)
        derive_entries(blocks, extras);
}

static void morph(const skinlab_bound *head, const float *weights, void *palette)
{
    const struct blocks *blocks = (const struct blocks *)head;
    if (blocks->morph_count > 0)
        memcpy((float *)palette + blocks->morph_weights, weights,
               blocks->morph_count * sizeof *weights);
}

#endif
