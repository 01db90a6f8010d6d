/* The NEON for the block kernel; blocks/kernel.h says what each name does. */
#include "arm/reciprocal_root.h"

#include <string.h>

typedef float32x4_t vector;
#define SPECIALISED 3

#define splat vdupq_n_f32
#define add vaddq_f32
#define subtract vsubq_f32
#define multiply vmulq_f32
#define divide vdivq_f32
#define minimum vminnmq_f32
#define maximum vmaxnmq_f32
#define zip_low vzip1q_f32
#define zip_high vzip2q_f32
#define multiply_add(a, b, c) vfmaq_f32(c, a, b)
#define load(from) vreinterpretq_f32_u8(vld1q_u8((const uint8_t *)(from)))
#define store(to, v) vst1q_u8((uint8_t *)(to), vreinterpretq_u8_f32(v))
/* Arm cores notice whole lines being written, and stop allocating them unasked. */
#define store_streaming store
#define fence_stores() (void)0

#define as_bits vreinterpretq_u32_f32
#define bit_and(a, b) vreinterpretq_f32_u32(vandq_u32(as_bits(a), as_bits(b)))
#define bit_xor(a, b) vreinterpretq_f32_u32(veorq_u32(as_bits(a), as_bits(b)))
#define SHIFT_LEFT(v, bits) vreinterpretq_f32_u32(vshlq_n_u32(as_bits(v), bits))

/* Compilers know the shortest way to each shuffle. Without their help, a table lookup does any. */
#if defined(__clang__)
#define SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, 4 + (k), 4 + (l))
#elif defined(__GNUC__)
#define SHUFFLE(a, b, i, j, k, l) __builtin_shuffle(a, b, (uint32x4_t){i, j, 4 + (k), 4 + (l)})
#else
INLINE vector SHUFFLE(vector a, vector b, uint32_t i, uint32_t j, uint32_t k, uint32_t l)
{
    const uint32_t words[4] = {i, j, 4 + k, 4 + l};
    /* Word w is the bytes 4 w to 4 w + 3. */
    uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), vld1q_u32(words), 0x04040404);
    uint8x16x2_t both = {{vreinterpretq_u8_f32(a), vreinterpretq_u8_f32(b)}};
    return vreinterpretq_f32_u8(vqtbl2q_u8(both, vreinterpretq_u8_u32(bytes)));
}
#endif

/* One load serves the quad's words, and a multiply-add can take its factor from any lane. */
INLINE vector splat_word(const float *quad, int i)
{
    vector words = vld1q_f32(quad);
    return i == 0   ? vdupq_laneq_f32(words, 0)
           : i == 1 ? vdupq_laneq_f32(words, 1)
           : i == 2 ? vdupq_laneq_f32(words, 2)
                    : vdupq_laneq_f32(words, 3);
}

#include "blocks/one_quad.h"

DEFINE_BLOCK_KERNEL(block_neon, "block-neon", "Joint-union blocks of 4 vertices", SKINLAB_CPU_NEON);
