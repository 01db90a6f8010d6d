/* The AVX-512 for the block kernel; blocks/kernel.h says what each name does. */
#include "bound.h"

#include <immintrin.h>

typedef __m512 vector;
#define LANES 16
#define SPECIALISED 3

#define splat _mm512_set1_ps
#define add _mm512_add_ps
#define subtract _mm512_sub_ps
#define multiply _mm512_mul_ps
#define divide _mm512_div_ps
#define multiply_add _mm512_fmadd_ps
#define minimum _mm512_min_ps
#define maximum _mm512_max_ps
#define reciprocal_root _mm512_rsqrt14_ps
#define bit_and _mm512_and_ps
#define bit_xor _mm512_xor_ps
#define zip_low _mm512_unpacklo_ps
#define zip_high _mm512_unpackhi_ps
#define fence_stores _mm_sfence
#define load(from) _mm512_loadu_ps((const float *)(from))
#define store(to, v) _mm512_storeu_ps((float *)(to), v)
#define store_streaming(to, v) _mm512_stream_ps((float *)(to), v)
#define SHUFFLE(a, b, i, j, k, l) _mm512_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#define SHIFT_LEFT(v, bits) _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(v), bits))
#define splat_word(quad, i) splat((quad)[i])

#define load_quad(from) _mm_loadu_ps((const float *)(from))
#define splat_quad(quad) _mm512_broadcast_f32x4(load_quad(quad))

INLINE vector load_quads(const char *from, const size_t *offsets, int step)
{
    vector v = _mm512_castps128_ps512(load_quad(from + offsets[0]));
    v = _mm512_insertf32x4(v, load_quad(from + offsets[step]), 1);
    v = _mm512_insertf32x4(v, load_quad(from + offsets[2 * step]), 2);
    return _mm512_insertf32x4(v, load_quad(from + offsets[3 * step]), 3);
}

/* A permute's index counts words: 0 to 15 in its first vector, and 16 to 31 in its second. */
#define WORDS_OF(quad, second) FOUR_FROM((quad) % 4 * 4 + 16 * ((quad) / 4 == (second)))
#define FOUR_FROM(word) (word), (word) + 1, (word) + 2, (word) + 3

/* One permute takes all that the vectors of a and b have; a masked one adds each other quad. */
INLINE vector pick_quads(const vector *v, int a, int b, int c, int d)
{
    int first = a / 4, second = b / 4;
    const int32_t numbers[LANES] = {WORDS_OF(a, second), WORDS_OF(b, second), WORDS_OF(c, second),
                                    WORDS_OF(d, second)};
    __m512i words = _mm512_loadu_si512(numbers);
    vector picked = _mm512_permutex2var_ps(v[first], words, v[second]);
    if (c / 4 != first && c / 4 != second)
        picked = _mm512_mask_permutexvar_ps(picked, 0x0f00, words, v[c / 4]);
    if (d / 4 != first && d / 4 != second)
        picked = _mm512_mask_permutexvar_ps(picked, 0xf000, words, v[d / 4]);
    return picked;
}

#include "blocks/kernel.h"

DEFINE_BLOCK_KERNEL(block_avx512, "block-avx512", "Joint-union blocks of 16 vertices",
                    SKINLAB_CPU_AVX512 | SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA);
