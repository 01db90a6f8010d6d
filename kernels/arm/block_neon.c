/* Joint-union blocks of 4 vertices: the NEON for the method in blocks/. */
#include "arm/columns.h"
#include "blocks/layout.h"
#include "list.h"
#include "scalar/matrix.h"

typedef float32x4_t vector;
#define LANES 4
#define VECTOR_REGISTER "+w"
#define HAS_SELECT 0
#define HOLDS_NORMALS 0

INLINE vector splat(float value)
{
    return vdupq_n_f32(value);
}

INLINE vector multiply_add(vector a, vector b, vector c)
{
    return vfmaq_f32(c, a, b);
}

INLINE vector maximum(vector a, vector b)
{
    return vmaxq_f32(a, b);
}

INLINE vector zip_low(vector a, vector b)
{
    return vzip1q_f32(a, b);
}

INLINE vector zip_high(vector a, vector b)
{
    return vzip2q_f32(a, b);
}

INLINE vector zip_pairs_low(vector a, vector b)
{
    return vcombine_f32(vget_low_f32(a), vget_low_f32(b));
}

INLINE vector zip_pairs_high(vector a, vector b)
{
    return vcombine_f32(vget_high_f32(a), vget_high_f32(b));
}

/* Arm cores notice whole lines being written, and stop allocating them unasked. */
INLINE void store_streaming(char *to, vector v)
{
    memcpy(to, &v, sizeof v);
}

INLINE void fence_stores(void)
{
}

/* A vector is one quad, so they are in place. */
INLINE void join_quads(UNUSED vector *v)
{
}

INLINE void interleave_xyz(vector x, vector y, vector z, vector *packed)
{
    const uint32x4_t second = {0, UINT32_MAX, 0, 0}, third = {0, 0, UINT32_MAX, 0};
    y = vextq_f32(y, y, 3);
    z = vextq_f32(z, z, 2);
    packed[0] = vbslq_f32(third, z, vbslq_f32(second, y, x));
    packed[1] = vbslq_f32(third, x, vbslq_f32(second, z, y));
    packed[2] = vbslq_f32(third, y, vbslq_f32(second, x, z));
}

INLINE void store_xyz(char *to, vector quads, UNUSED int quad)
{
    store_point(to, quads);
}

INLINE void store_six(char *to, vector quads, vector pairs, UNUSED int quad, int pair)
{
    float32x2_t last = pair ? vget_high_f32(pairs) : vget_low_f32(pairs);
    memcpy(to, &quads, sizeof quads);
    memcpy(to + sizeof quads, &last, sizeof last);
}

INLINE vector load_quads(const char *stage, const size_t *offsets, int i)
{
    return vld1q_f32((const float *)(stage + offsets[i]));
}

INLINE void squeeze_quads(const vector *quads, vector *packed)
{
    packed[0] = vcopyq_laneq_f32(quads[0], 3, quads[1], 0);
    packed[1] = zip_pairs_low(vextq_f32(quads[1], quads[1], 1), quads[2]);
    packed[2] = vextq_f32(vdupq_laneq_f32(quads[2], 2), quads[3], 3);
}

#include "blocks/skin.h"

/* From instruction counts: no Arm CPU has been measured. */
const struct block_isa skinlab_block_neon_isa = {
    .kernel = &skinlab_block_neon_kernel,
    .lanes = LANES,
    .costs.attribute = 50,
    .costs.staging = 40,
    .costs.run = 25,
    .costs.rigid_run = 30,
    .costs.quaternion_row = 110,
    .costs.union_row = 62,
    .costs.lone_union_row = 70,
    .costs.gather_row = 90,
    .costs.gather_block = 90,
};

static skinlab_status bind(const skinlab_mesh *mesh, const skinlab_options *options,
                           skinlab_bound **bound, skinlab_message *message)
{
    return skinlab_blocks_bind(&skinlab_block_neon_isa, BLOCKS_PLAIN, mesh, options, bound,
                               message);
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

const skinlab_kernel skinlab_block_neon_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "block-neon",
    .description = "Joint-union blocks of 4 vertices",
    .cpu_features = SKINLAB_CPU_NEON,
    .capabilities = CAN_EVERY_RULE,
    .bind = bind,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
