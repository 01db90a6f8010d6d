/* Joint-union blocks of 16 vertices. Neighbours in a real rig share joints, so a block lists the
 * few that it uses and blends by broadcast, with no gather. blocks/ has the method; this file has
 * the AVX-512 for it. */
#include "blocks/layout.h"
#include "list.h"
#include "scalar/matrix.h"
#include "x86/multiply_512.h"

typedef float vector __attribute__((vector_size(64)));
#define LANES 16
#define VECTOR_REGISTER "+v"
#define HAS_SELECT 1
#define HOLDS_NORMALS 0

INLINE vector splat(float value)
{
    return _mm512_set1_ps(value);
}

INLINE vector multiply_add(vector a, vector b, vector c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vector maximum(vector a, vector b)
{
    return _mm512_max_ps(a, b);
}

INLINE vector reciprocal_root(vector v)
{
    return _mm512_rsqrt14_ps(v);
}

INLINE vector zip_low(vector a, vector b)
{
    return _mm512_unpacklo_ps(a, b);
}

INLINE vector zip_high(vector a, vector b)
{
    return _mm512_unpackhi_ps(a, b);
}

INLINE vector zip_pairs_low(vector a, vector b)
{
    return _mm512_shuffle_ps(a, b, 0x44);
}

INLINE vector zip_pairs_high(vector a, vector b)
{
    return _mm512_shuffle_ps(a, b, 0xee);
}

INLINE void store_streaming(char *to, vector v)
{
    _mm512_stream_ps((float *)to, v);
}

INLINE void fence_stores(void)
{
    _mm_sfence();
}

INLINE vector select_lanes(vector table, const uint16_t *places)
{
    return _mm512_permutexvar_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)places)),
                                 table);
}

INLINE void join_quads(vector *v)
{
    vector a = _mm512_shuffle_f32x4(v[0], v[1], 0x44), b = _mm512_shuffle_f32x4(v[0], v[1], 0xee);
    vector c = _mm512_shuffle_f32x4(v[2], v[3], 0x44), d = _mm512_shuffle_f32x4(v[2], v[3], 0xee);
    v[0] = _mm512_shuffle_f32x4(a, c, 0x88);
    v[1] = _mm512_shuffle_f32x4(a, c, 0xdd);
    v[2] = _mm512_shuffle_f32x4(b, d, 0x88);
    v[3] = _mm512_shuffle_f32x4(b, d, 0xdd);
}

INLINE void interleave_xyz(vector x, vector y, vector z, vector *packed)
{
    __m512i y_bits = _mm512_castps_si512(y), z_bits = _mm512_castps_si512(z);
    y = _mm512_castsi512_ps(_mm512_alignr_epi32(y_bits, y_bits, 15));
    z = _mm512_castsi512_ps(_mm512_alignr_epi32(z_bits, z_bits, 14));
    packed[0] = _mm512_mask_blend_ps(0x4924, _mm512_mask_blend_ps(0x2492, x, y), z);
    packed[1] = _mm512_mask_blend_ps(0x4924, _mm512_mask_blend_ps(0x2492, y, z), x);
    packed[2] = _mm512_mask_blend_ps(0x4924, _mm512_mask_blend_ps(0x2492, z, x), y);
}

/* GCC would fuse an extract with the masked store after it, into an instruction that faults on the
 * bytes it does not write. */
#define KEEP_APART(value) __asm__("" : "+v"(value))

INLINE void store_xyz(char *to, vector quads, int quad)
{
    __m128 xyz = quad == 0   ? _mm512_castps512_ps128(quads)
                 : quad == 1 ? _mm512_extractf32x4_ps(quads, 1)
                 : quad == 2 ? _mm512_extractf32x4_ps(quads, 2)
                             : _mm512_extractf32x4_ps(quads, 3);
    KEEP_APART(xyz);
    _mm_mask_storeu_ps(to, 0x07, xyz);
}

INLINE void store_six(char *to, vector quads, vector pairs, int quad, int pair)
{
    int q = quad / 2 * 8, p = LANES + q + 2 * pair;
    __m512i two_vertices = _mm512_setr_epi32(q, q + 1, q + 2, q + 3, p, p + 1, 0, 0, q + 4, q + 5,
                                             q + 6, q + 7, p + 4, p + 5, 0, 0);
    vector both = _mm512_permutex2var_ps(quads, two_vertices, pairs);
    __m256 six = quad % 2 ? _mm512_extractf32x8_ps(both, 1) : _mm512_castps512_ps256(both);
    KEEP_APART(six);
    _mm256_mask_storeu_ps(to, 0x3f, six);
}

INLINE vector load_quads(const char *stage, const size_t *offsets, int i)
{
    offsets += 4 * i;
    vector v = _mm512_castps128_ps512(_mm_load_ps((const float *)(stage + offsets[0])));
    v = _mm512_insertf32x4(v, _mm_load_ps((const float *)(stage + offsets[1])), 1);
    v = _mm512_insertf32x4(v, _mm_load_ps((const float *)(stage + offsets[2])), 2);
    return _mm512_insertf32x4(v, _mm_load_ps((const float *)(stage + offsets[3])), 3);
}

INLINE void squeeze_quads(const vector *quads, vector *packed)
{
    __m512i first = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20);
    __m512i second = _mm512_setr_epi32(5, 6, 8, 9, 10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25);
    __m512i third =
        _mm512_setr_epi32(10, 12, 13, 14, 16, 17, 18, 20, 21, 22, 24, 25, 26, 28, 29, 30);
    packed[0] = _mm512_permutex2var_ps(quads[0], first, quads[1]);
    packed[1] = _mm512_permutex2var_ps(quads[1], second, quads[2]);
    packed[2] = _mm512_permutex2var_ps(quads[2], third, quads[3]);
}

#include "blocks/skin.h"

const struct block_isa skinlab_block_avx512_isa = {
    .kernel = &skinlab_block_avx512_kernel,
    .lanes = LANES,
    .costs.attribute = 50,
    .costs.staging = 120,
    .costs.run = 25,
    .costs.rigid_run = 30,
    .costs.quaternion_row = 110,
    .costs.union_row = 62,
    .costs.lone_union_row = 78,
    .costs.select_row = 125,
    .costs.select_run = 250,
    .costs.gather_row = 170,
    .costs.gather_block = 120,
};

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    return skinlab_blocks_bind(&skinlab_block_avx512_isa, BLOCKS_PLAIN, mesh, options, bound,
                               message);
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

const skinlab_kernel skinlab_block_avx512_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "block-avx512",
    .description = "Joint-union blocks of 16 vertices",
    .cpu_features = SKINLAB_CPU_AVX512 | SKINLAB_CPU_AVX2 | SKINLAB_CPU_FMA,
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
