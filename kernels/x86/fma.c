/* `avx2` with each multiply and add fused. It gains little on a CPU that has adders to spare. */
#include "list.h"
#include "scalar/matrix.h"

#include <immintrin.h>

INLINE __m256 multiply_add(__m256 a, __m256 b, __m256 c)
{
    return _mm256_fmadd_ps(a, b, c);
}

#include "x86/multiply_256.h"
#include "x86/two_columns.h"

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

#include "ladder/blend_first.h"

const skinlab_kernel skinlab_fma_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "fma",
    .description = "256-bit vectors with fused multiply-add",
    .cpu_features = SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA,
    .capabilities = CAN_EVERY_RULE,
    .bind = skinlab_records_bind_vector,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
