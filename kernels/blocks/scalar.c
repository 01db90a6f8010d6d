/* The block kernel in plain C, which lets `auto` do every job on any CPU; blocks/kernel.h says what
 * each name does. */
#include "bound.h"

#include <string.h>

/* The words are moved as whole numbers, since an x87 would change those that look like a NaN. */
typedef union vector {
    uint32_t bits[4];
    float floats[4];
} vector;
#define SPECIALISED 0

/* Defines a function that sets each lane i of its result to the expression. */
#define LANE_BY_LANE(signature, member, expression)                                                \
    INLINE vector signature                                                                        \
    {                                                                                              \
        vector result;                                                                             \
        UNROLLED (int i = 0; i < 4; i++)                                                           \
            result.member[i] = (expression);                                                       \
        return result;                                                                             \
    }

LANE_BY_LANE(splat(float value), floats, value)
LANE_BY_LANE(add(vector a, vector b), floats, a.floats[i] + b.floats[i])
LANE_BY_LANE(subtract(vector a, vector b), floats, a.floats[i] - b.floats[i])
LANE_BY_LANE(multiply(vector a, vector b), floats, a.floats[i] * b.floats[i])
LANE_BY_LANE(divide(vector a, vector b), floats, a.floats[i] / b.floats[i])
LANE_BY_LANE(minimum(vector a, vector b), floats,
             a.floats[i] < b.floats[i] ? a.floats[i] : b.floats[i])
LANE_BY_LANE(maximum(vector a, vector b), floats,
             a.floats[i] > b.floats[i] ? a.floats[i] : b.floats[i])
LANE_BY_LANE(reciprocal_root(vector v), floats, 1 / sqrtf(v.floats[i]))
LANE_BY_LANE(bit_and(vector a, vector b), bits, a.bits[i] & b.bits[i])
LANE_BY_LANE(bit_xor(vector a, vector b), bits, a.bits[i] ^ b.bits[i])
LANE_BY_LANE(SHIFT_LEFT(vector v, int count), bits, v.bits[i] << count)
LANE_BY_LANE(zip_low(vector a, vector b), bits, i % 2 ? b.bits[i / 2] : a.bits[i / 2])
LANE_BY_LANE(zip_high(vector a, vector b), bits, i % 2 ? b.bits[2 + i / 2] : a.bits[2 + i / 2])

#define multiply_add(a, b, c) add(multiply(a, b), c)
#define splat_word(quad, i) splat((quad)[i])
#define store_streaming store
#define fence_stores() (void)0

INLINE vector SHUFFLE(vector a, vector b, int i, int j, int k, int l)
{
    return (vector){{a.bits[i], a.bits[j], b.bits[k], b.bits[l]}};
}

INLINE vector load(const void *from)
{
    vector v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void store(void *to, vector v)
{
    memcpy(to, &v, sizeof v);
}

#include "blocks/one_quad.h"

DEFINE_BLOCK_KERNEL(block_scalar, "block-scalar", "Joint-union blocks of 4 vertices, in plain C",
                    0);
