/* `padded` on Arm's 128-bit vectors, as `sse` is on x86's, with multiply and add fused. */
#include "arm/columns.h"
#include "list.h"
#include "scalar/matrix.h"

INLINE struct matrix scale(float weight, const float *floats)
{
    struct matrix m = load_matrix(floats);
    return (struct matrix){vmulq_n_f32(m.x, weight), vmulq_n_f32(m.y, weight),
                           vmulq_n_f32(m.z, weight), vmulq_n_f32(m.w, weight)};
}

INLINE struct matrix add_scaled(struct matrix sum, float weight, const float *floats)
{
    struct matrix m = load_matrix(floats);
    return (struct matrix){vfmaq_n_f32(sum.x, m.x, weight), vfmaq_n_f32(sum.y, m.y, weight),
                           vfmaq_n_f32(sum.z, m.z, weight), vfmaq_n_f32(sum.w, m.w, weight)};
}

/* FLT_MIN, in place of the fourth square, keeps zero as zero. */
INLINE void store_direction(char *to, float32x4_t xyz, bool unit)
{
    if (unit) {
        float square = vaddvq_f32(vsetq_lane_f32(FLT_MIN, vmulq_f32(xyz, xyz), 3));
        xyz = vmulq_f32(xyz, reciprocal_root(vdupq_n_f32(square)));
    }
    store_point(to, xyz);
}

static void pose(const skinlab_bound *bound, const float *matrices, void *palette)
{
    pose_joints(bound, matrices, palette, multiply);
}

#include "ladder/blend_first.h"

const skinlab_kernel skinlab_neon_kernel = {
    .size = sizeof(skinlab_kernel),
    .name = "neon",
    .description = "128-bit Arm vectors, a vertex at a time",
    .cpu_features = SKINLAB_CPU_NEON,
    .capabilities = CAN_EVERY_RULE,
    .bind = skinlab_records_bind_vector,
    .pose = pose,
    .skin = skin,
    .release = skinlab_bound_release,
};
