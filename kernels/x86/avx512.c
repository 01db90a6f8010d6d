/* `fma` with the whole matrix in one register: an influence is one fused multiply-add. */
#include "list.h"
#include "scalar/matrix.h"
#include "x86/multiply_512.h"
#include "x86/xyz.h"

struct matrix {
    __m512 xyzw;
};

INLINE struct matrix scale(float weight, const float *m)
{
    return (struct matrix){_mm512_mul_ps(_mm512_set1_ps(weight), _mm512_load_ps(m))};
}

INLINE struct matrix add_scaled(struct matrix sum, float weight, const float *m)
{
    return (struct matrix){_mm512_fmadd_ps(_mm512_set1_ps(weight), _mm512_load_ps(m), sum.xyzw)};
}

/* One load serves all three: a fourth float always follows xyz in a record. */
INLINE __m512 spread(const float *xyz)
{
    __m512i lanes = _mm512_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    return _mm512_permutevar_ps(load_four_times(xyz), lanes);
}

INLINE __m128 add_columns(__m512 m)
{
    __m256 halves = _mm256_add_ps(_mm512_castps512_ps256(m), _mm512_extractf32x8_ps(m, 1));
    return _mm_add_ps(_mm256_castps256_ps128(halves), _mm256_extractf128_ps(halves, 1));
}

INLINE __m128 transform_point(struct matrix m, const float *xyz)
{
    return add_columns(_mm512_mask_mul_ps(m.xyzw, 0x0fff, m.xyzw, spread(xyz)));
}

INLINE __m128 transform_direction(struct matrix m, const float *xyz)
{
    return add_columns(_mm512_maskz_mul_ps(0x0fff, m.xyzw, spread(xyz)));
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

#include "ladder/blend_first.h"

const skinlab_kernel skinlab_avx512_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "avx512",
    .description = "512-bit vectors: a whole matrix at a time",
    .cpu_features = SKINLAB_CPU_AVX512 | SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA,
    .capabilities = CAN_EVERY_RULE,
    .bind = skinlab_records_bind_vector,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
