/* `padded` on 128-bit vectors, a matrix column in each. The vertex's matrices are blended first and
 * applied once, as game engines do it. */
#include "list.h"
#include "scalar/matrix.h"
#include "x86/xyz.h"

struct matrix {
    __m128 x, y, z, w;
};

INLINE struct matrix scale(float weight, const float *m)
{
    __m128 w = _mm_set1_ps(weight);
    return (struct matrix){_mm_mul_ps(w, _mm_load_ps(m)), _mm_mul_ps(w, _mm_load_ps(m + 4)),
                           _mm_mul_ps(w, _mm_load_ps(m + 8)), _mm_mul_ps(w, _mm_load_ps(m + 12))};
}

INLINE struct matrix add_scaled(struct matrix sum, float weight, const float *m)
{
    struct matrix term = scale(weight, m);
    return (struct matrix){_mm_add_ps(sum.x, term.x), _mm_add_ps(sum.y, term.y),
                           _mm_add_ps(sum.z, term.z), _mm_add_ps(sum.w, term.w)};
}

/* One load serves all three: a fourth float always follows xyz, in a record as in a matrix. */
INLINE __m128 transform_direction(struct matrix m, const float *xyz)
{
    __m128i v = _mm_loadu_si128((const __m128i *)xyz);
    __m128 x = _mm_mul_ps(m.x, _mm_castsi128_ps(_mm_shuffle_epi32(v, 0x00)));
    __m128 y = _mm_mul_ps(m.y, _mm_castsi128_ps(_mm_shuffle_epi32(v, 0x55)));
    __m128 z = _mm_mul_ps(m.z, _mm_castsi128_ps(_mm_shuffle_epi32(v, 0xaa)));
    return _mm_add_ps(_mm_add_ps(x, y), z);
}

INLINE __m128 transform_point(struct matrix m, const float *xyz)
{
    return _mm_add_ps(transform_direction(m, xyz), m.w);
}

INLINE void multiply(const float *a, const float *b, float *product)
{
    struct matrix m = {_mm_loadu_ps(a), _mm_loadu_ps(a + 4), _mm_loadu_ps(a + 8),
                       _mm_loadu_ps(a + 12)};
    _mm_store_ps(product, transform_direction(m, b));
    _mm_store_ps(product + 4, transform_direction(m, b + 4));
    _mm_store_ps(product + 8, transform_direction(m, b + 8));
    _mm_store_ps(product + 12, transform_point(m, b + 12));
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

#include "ladder/blend_first.h"

const skinlab_kernel skinlab_sse_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "sse",
    .description = "128-bit vectors, a vertex at a time",
    .cpu_features = SKINLAB_CPU_SSE2,
    .capabilities = CAN_EVERY_RULE,
    .bind = skinlab_records_bind_vector,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
