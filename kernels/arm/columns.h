/* A matrix as four NEON vectors, a column in each. */
#ifndef SKINLAB_ARM_COLUMNS_H
#define SKINLAB_ARM_COLUMNS_H

#include "arm/reciprocal_root.h"

#include <string.h>

struct matrix {
    float32x4_t x, y, z, w;
};

INLINE struct matrix load_matrix(const float *m)
{
    return (struct matrix){vld1q_f32(m), vld1q_f32(m + 4), vld1q_f32(m + 8), vld1q_f32(m + 12)};
}

/* One load serves all three: a fourth float always follows xyz, in a record as in a matrix. */
INLINE float32x4_t transform_direction(struct matrix m, const float *xyz)
{
    float32x4_t v = vld1q_f32(xyz);
    return vfmaq_laneq_f32(vfmaq_laneq_f32(vmulq_laneq_f32(m.x, v, 0), m.y, v, 1), m.z, v, 2);
}

INLINE float32x4_t transform_point(struct matrix m, const float *xyz)
{
    return vaddq_f32(transform_direction(m, xyz), m.w);
}

INLINE void multiply(const float *a, const float *b, float *product)
{
    struct matrix m = load_matrix(a);
    vst1q_f32(product, transform_direction(m, b));
    vst1q_f32(product + 4, transform_direction(m, b + 4));
    vst1q_f32(product + 8, transform_direction(m, b + 8));
    vst1q_f32(product + 12, transform_point(m, b + 12));
}

INLINE void store_point(char *to, float32x4_t xyz)
{
    float32x2_t xy = vget_low_f32(xyz);
    float z = vgetq_lane_f32(xyz, 2);
    memcpy(to, &xy, sizeof xy);
    memcpy(to + sizeof xy, &z, sizeof z);
}

#endif
