/* The block kernel, written once for any vector width. An instruction set's file defines what is
 * listed here, includes this file, and ends with DEFINE_BLOCK_KERNEL. Where a vector is one quad of
 * 128 bits, blocks/one_quad.h supplies the lines marked *.
 *
 *     vector
 *   * LANES                          4, 8 or 16 floats
 *     SPECIALISED                    the most attributes that get loops of their own: 3, 2 or 0
 *     load, store                    at any alignment
 *     store_streaming, fence_stores  past the cache, and aligned
 *     splat(float)
 *     splat_word(quad, i)            word i, a constant, of an aligned quad in memory
 *   * splat_quad(quad)
 *   * load_quads(from, offsets, step)    quad q from `from` + offsets[q * step]
 *   * pick_quads(v, a, b, c, d)      quads by their constant numbers, counted through the vectors
 *                                    of v; a narrow vector ignores the last numbers
 *     add, subtract, multiply, divide, multiply_add(a, b, c), minimum, maximum
 *     reciprocal_root                to 4e-4 or better
 *     bit_and, bit_xor, SHIFT_LEFT(v, bits)
 *     SETTLE(a, b)                   optional: where registers are few, it stops a compiler from
 *                                    putting off one block's work and spilling what that needs
 *
 * These work within each quad:
 *
 *     zip_low(a, b), zip_high(a, b)  a0 b0 a1 b1, and a2 b2 a3 b3
 *     SHUFFLE(a, b, i, j, k, l)      ai aj bk bl */
#ifndef SKINLAB_BLOCKS_KERNEL_H
#define SKINLAB_BLOCKS_KERNEL_H

#include "blocks/passes.h"
#include "blocks/pose.h"
#include "blocks/skin.h"
#include "list.h"

#define DEFINE_BLOCK_KERNEL(id, kernel_name, kernel_description, features)                         \
    const struct block_isa skinlab_##id##_isa = {&skinlab_##id##_kernel, LANES, SPECIALISED, pack, \
                                                 find_box};                                        \
                                                                                                   \
    static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,           \
                               skinlab_bound **bound, skinlab_message *message)                    \
    {                                                                                              \
        if (lacks_fields(mesh, options))                                                           \
            return skinlab_bind(&skinlab_##id##_kernel, mesh, options, bound, message);            \
        return skinlab_blocks_bind(&skinlab_##id##_isa, BLOCKS_PLAIN, mesh, options, bound,        \
                                   message);                                                       \
    }                                                                                              \
                                                                                                   \
    const skinlab_kernel skinlab_##id##_kernel = {                                                 \
        .size = sizeof(skinlab_kernel),                                                            \
        .name = (kernel_name),                                                                     \
        .description = (kernel_description),                                                       \
        .cpu_features = (features),                                                                \
        .capabilities = CAN_EVERYTHING,                                                            \
        .bind = bind,                                                                              \
        .pose = pose,                                                                              \
        .skin = skin,                                                                              \
        .release = skinlab_bound_release,                                                          \
        .morph = morph,                                                                            \
    }

#endif
