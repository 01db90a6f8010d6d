/* The block kernel for 128-bit vectors, which SSE2, NEON and WebAssembly share. */
#ifndef SKINLAB_BLOCKS_ONE_QUAD_H
#define SKINLAB_BLOCKS_ONE_QUAD_H

#include "bound.h"

#define LANES 4

INLINE vector splat_quad(const float *quad)
{
    return load(quad);
}

INLINE vector load_quads(const char *from, const size_t *offsets, UNUSED int step)
{
    return load(from + offsets[0]);
}

INLINE vector pick_quads(const vector *v, int a, UNUSED int b, UNUSED int c, UNUSED int d)
{
    return v[a];
}

#include "blocks/kernel.h"

#endif
