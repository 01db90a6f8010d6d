/* The SSE2 for the block kernel; blocks/kernel.h says what each name does. */
#include "bound.h"

#include <emmintrin.h>

typedef __m128 vector;
/* Few CPUs lack AVX2, so the loops for tangents are not worth their 30 KB here. */
#define SPECIALISED 2
#define SETTLE SETTLE_X86

#define splat _mm_set1_ps
#define add _mm_add_ps
#define subtract _mm_sub_ps
#define multiply _mm_mul_ps
#define divide _mm_div_ps
#define minimum _mm_min_ps
#define maximum _mm_max_ps
#define reciprocal_root _mm_rsqrt_ps
#define bit_and _mm_and_ps
#define bit_xor _mm_xor_ps
#define zip_low _mm_unpacklo_ps
#define zip_high _mm_unpackhi_ps
#define fence_stores _mm_sfence
#define multiply_add(a, b, c) add(multiply(a, b), c)
#define load(from) _mm_loadu_ps((const float *)(from))
#define store(to, v) _mm_storeu_ps((float *)(to), v)
#define store_streaming(to, v) _mm_stream_ps((float *)(to), v)
#define SHUFFLE(a, b, i, j, k, l) _mm_shuffle_ps(a, b, _MM_SHUFFLE(l, k, j, i))
#define SHIFT_LEFT(v, bits) _mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(v), bits))

/* SSE2 has no broadcast, but this shuffle leaves its source as it is, for the quad's other words.
 */
INLINE vector splat_word(const float *quad, int i)
{
    __m128i words = _mm_load_si128((const __m128i *)quad);
    return _mm_castsi128_ps(i == 0   ? _mm_shuffle_epi32(words, 0x00)
                            : i == 1 ? _mm_shuffle_epi32(words, 0x55)
                            : i == 2 ? _mm_shuffle_epi32(words, 0xaa)
                                     : _mm_shuffle_epi32(words, 0xff));
}

#include "blocks/one_quad.h"

DEFINE_BLOCK_KERNEL(block_sse, "block-sse", "Joint-union blocks of 4 vertices", SKINLAB_CPU_SSE2);
