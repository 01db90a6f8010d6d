/* Dual-quaternion blending of a joint-union block (Kavan et al., "Skinning with Dual Quaternions",
 * 2007), ending in a matrix per lane so that all after it is shared with linear blending. */
#ifndef SKINLAB_BLOCKS_QUATERNIONS_H
#define SKINLAB_BLOCKS_QUATERNIONS_H

#include "blocks/rows.h"

/* `q` need not be of unit length: v and w are twice its rotation, over its squared length. */
INLINE struct matrices quaternion_matrices(const vector *q)
{
    vector square = add(multiply_add(q[0], q[0], multiply(q[1], q[1])),
                        multiply_add(q[2], q[2], multiply(q[3], q[3])));
    vector scale = divide(splat(2), square), w = multiply(q[3], scale);
    vector v[3] = {multiply(q[0], scale), multiply(q[1], scale), multiply(q[2], scale)};
    vector m[4][3];
    UNROLLED (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        vector shear = multiply(v[i], q[j]), turn = multiply(w, q[k]);
        m[i][i] = subtract(splat(1), multiply_add(v[j], q[j], multiply(v[k], q[k])));
        m[i][j] = add(shear, turn);
        m[j][i] = subtract(shear, turn);
        m[3][i] = subtract(multiply_add(w, q[4 + i], multiply(v[j], q[4 + k])),
                           multiply_add(v[i], q[7], multiply(v[k], q[4 + j])));
    }
    return (struct matrices){{m[0][0], m[0][1], m[0][2]},
                             {m[1][0], m[1][1], m[1][2]},
                             {m[2][0], m[2][1], m[2][2]},
                             {m[3][0], m[3][1], m[3][2]}};
}

INLINE struct matrices blend_quaternions(const float *quaternions, const uint16_t *joints,
                                         const float *weights, size_t rows)
{
    vector zero = splat(0), pivot[4] = {zero, zero, zero, zero};
    vector sum[DUAL_QUATERNION_FLOATS] = {zero, zero, zero, zero, zero, zero, zero, zero};
    /* Each lane's pivot is the rotation of its heaviest joint, and any multiple of that will do.
     * Only that joint's weight is negative. */
    ROLLED (size_t row = 0; row < rows; row++) {
        const float *q = quaternions + (size_t)joints[row] * DUAL_QUATERNION_FLOATS;
        vector heaviest = maximum(subtract(zero, load(weights + row * LANES)), zero);
        UNROLLED (int i = 0; i < 4; i++)
            pivot[i] = multiply_add(splat_word(q, i), heaviest, pivot[i]);
    }
    ROLLED (size_t row = 0; row < rows; row++) {
        const float *q = quaternions + (size_t)joints[row] * DUAL_QUATERNION_FLOATS;
        vector dot = zero, weight = load(weights + row * LANES);
        UNROLLED (int i = 0; i < 4; i++)
            dot = multiply_add(splat_word(q, i), pivot[i], dot);
        /* The weight takes the sign of the dot product. */
        weight = bit_xor(weight, bit_and(bit_xor(weight, dot), splat_bits(0x80000000)));
        UNROLLED (int i = 0; i < DUAL_QUATERNION_FLOATS; i++)
            sum[i] = multiply_add(splat_word(q + i / 4 * 4, i % 4), weight, sum[i]);
    }
    return quaternion_matrices(sum);
}

#endif
