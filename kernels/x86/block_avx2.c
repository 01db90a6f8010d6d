/* The AVX2 for the block kernel; blocks/kernel.h says what each name does. */
#include "bound.h"

#include <immintrin.h>

typedef __m256 vector;
#define LANES 8
#define SPECIALISED 3
#define SETTLE SETTLE_X86

#define splat _mm256_set1_ps
#define add _mm256_add_ps
#define subtract _mm256_sub_ps
#define multiply _mm256_mul_ps
#define divide _mm256_div_ps
#define multiply_add _mm256_fmadd_ps
#define minimum _mm256_min_ps
#define maximum _mm256_max_ps
#define reciprocal_root _mm256_rsqrt_ps
#define bit_and _mm256_and_ps
#define bit_xor _mm256_xor_ps
#define zip_low _mm256_unpacklo_ps
#define zip_high _mm256_unpackhi_ps
#define fence_stores _mm_sfence
#define load(from) _mm256_loadu_ps((const float *)(from))
#define store(to, v) _mm256_storeu_ps((float *)(to), v)
#define store_streaming(to, v) _mm256_stream_ps((float *)(to), v)
#define SHUFFLE(a, b, i, j, k, l) _mm256_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#define SHIFT_LEFT(v, bits) _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(v), bits))
#define splat_word(quad, i) splat((quad)[i])

INLINE vector splat_quad(const void *quad)
{
    __m128 words = _mm_loadu_ps(quad);
    return _mm256_set_m128(words, words);
}

INLINE vector load_quads(const char *from, const size_t *offsets, int step)
{
    return _mm256_set_m128(_mm_loadu_ps((const float *)(from + offsets[step])),
                           _mm_loadu_ps((const float *)(from + offsets[0])));
}

/* Odd numbers are high quads. Where both stay on their side, a blend is cheapest. */
INLINE vector pick_quads(const vector *v, int a, int b, UNUSED int c, UNUSED int d)
{
    vector low = v[a / 2], high = v[b / 2];
    if (a % 2 == 0)
        return b % 2 ? _mm256_blend_ps(low, high, 0xf0)
                     : _mm256_insertf128_ps(low, _mm256_castps256_ps128(high), 1);
    return b % 2 ? _mm256_permute2f128_ps(low, high, 0x31)
                 : _mm256_permute2f128_ps(low, high, 0x21);
}

#include "blocks/kernel.h"

DEFINE_BLOCK_KERNEL(block_avx2, "block-avx2", "Joint-union blocks of 8 vertices",
                    SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA);
