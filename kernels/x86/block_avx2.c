/* Joint-union blocks of 8 vertices: the AVX2 for the method in blocks/. */
#include "blocks/layout.h"
#include "list.h"
#include "scalar/matrix.h"
#include "x86/xyz.h"

typedef float vector __attribute__((vector_size(32)));
#define LANES 8
#define VECTOR_REGISTER "+v"
#define HAS_SELECT 0
#define HOLDS_NORMALS 1

INLINE vector splat(float value)
{
    return _mm256_set1_ps(value);
}

INLINE vector multiply_add(vector a, vector b, vector c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE vector maximum(vector a, vector b)
{
    return _mm256_max_ps(a, b);
}

INLINE vector reciprocal_root(vector v)
{
    return _mm256_rsqrt_ps(v);
}

INLINE vector zip_low(vector a, vector b)
{
    return _mm256_unpacklo_ps(a, b);
}

INLINE vector zip_high(vector a, vector b)
{
    return _mm256_unpackhi_ps(a, b);
}

INLINE vector zip_pairs_low(vector a, vector b)
{
    return _mm256_shuffle_ps(a, b, 0x44);
}

INLINE vector zip_pairs_high(vector a, vector b)
{
    return _mm256_shuffle_ps(a, b, 0xee);
}

INLINE void store_streaming(char *to, vector v)
{
    _mm256_stream_ps((float *)to, v);
}

INLINE void fence_stores(void)
{
    _mm_sfence();
}

INLINE void join_quads(vector *v)
{
    vector a = v[0], b = v[1], c = v[2], d = v[3];
    v[0] = _mm256_permute2f128_ps(a, c, 0x20);
    v[1] = _mm256_permute2f128_ps(a, c, 0x31);
    v[2] = _mm256_permute2f128_ps(b, d, 0x20);
    v[3] = _mm256_permute2f128_ps(b, d, 0x31);
}

INLINE void interleave_xyz(vector x, vector y, vector z, vector *packed)
{
    y = _mm256_permutevar8x32_ps(y, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
    z = _mm256_permutevar8x32_ps(z, _mm256_setr_epi32(6, 7, 0, 1, 2, 3, 4, 5));
    packed[0] = _mm256_blend_ps(_mm256_blend_ps(x, y, 0x92), z, 0x24);
    packed[1] = _mm256_blend_ps(_mm256_blend_ps(z, x, 0x92), y, 0x24);
    packed[2] = _mm256_blend_ps(_mm256_blend_ps(y, z, 0x92), x, 0x24);
}

INLINE __m128 half(vector v, int which)
{
    return which ? _mm256_extractf128_ps(v, 1) : _mm256_castps256_ps128(v);
}

/* Not vmaskmovps, which is microcoded on many AMD cores. */
INLINE void store_xyz(char *to, vector quads, int quad)
{
    store_point(to, half(quads, quad));
}

INLINE void store_six(char *to, vector quads, vector pairs, int quad, int pair)
{
    __m128 last = half(pairs, quad);
    _mm_storeu_ps((float *)to, half(quads, quad));
    _mm_storeu_si64(to + 16, _mm_castps_si128(pair ? _mm_movehl_ps(last, last) : last));
}

/* Vertices i and i + 4, so that most of the squeezing stays within 128 bits: a permute across them
 * has a quarter of the throughput before Zen 4. */
INLINE vector load_quads(const char *stage, const size_t *offsets, int i)
{
    return _mm256_blend_ps(_mm256_broadcast_ps((const __m128 *)(stage + offsets[i])),
                           _mm256_broadcast_ps((const __m128 *)(stage + offsets[i + 4])), 0xf0);
}

INLINE void squeeze_quads(const vector *quads, vector *packed)
{
    vector a = _mm256_blend_ps(quads[0], _mm256_shuffle_ps(quads[1], quads[1], 0), 0x88);
    vector b = _mm256_shuffle_ps(quads[1], quads[2], _MM_SHUFFLE(1, 0, 2, 1));
    vector c = (vector)_mm256_alignr_epi8((__m256i)quads[3], (__m256i)quads[2], 12);
    packed[0] = _mm256_insertf128_ps(a, half(b, 0), 1);
    packed[1] = _mm256_blend_ps(c, a, 0xf0);
    packed[2] = _mm256_permute2f128_ps(b, c, 0x31);
}

#include "x86/multiply_256.h"

#include "blocks/skin.h"

const struct block_isa skinlab_block_avx2_isa = {
    .kernel = &skinlab_block_avx2_kernel,
    .lanes = LANES,
    .costs.attribute = 50,
    .costs.staging = 65,
    .costs.run = 25,
    .costs.rigid_run = 30,
    .costs.quaternion_row = 110,
    .costs.union_row = 62,
    .costs.lone_union_row = 82,
    .costs.gather_row = 130,
    .costs.gather_block = 100,
};

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    return skinlab_blocks_bind(&skinlab_block_avx2_isa, BLOCKS_PLAIN, mesh, options, bound,
                               message);
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

const skinlab_kernel skinlab_block_avx2_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "block-avx2",
    .description = "Joint-union blocks of 8 vertices",
    .cpu_features = SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA,
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
