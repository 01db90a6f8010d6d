/* Scalar arithmetic on column-major 4x4 matrices. */
#ifndef SKINLAB_SCALAR_MATRIX_H
#define SKINLAB_SCALAR_MATRIX_H

#include "bound.h"

#include <float.h>
#include <math.h>
#include <string.h>

INLINE void matrix_multiply(const float *a, const float *b, float *restrict product)
{
    UNROLLED (int i = 0; i < MATRIX_FLOATS; i++) {
        const float *row = a + i % 4, *column = b + i / 4 * 4;
        product[i] =
            row[0] * column[0] + row[4] * column[1] + row[8] * column[2] + row[12] * column[3];
    }
}

/* sum += weight * m * (xyz, 1), for the first `rows` rows. */
INLINE void add_point(float *sum, int rows, float weight, const float *m, const float *xyz)
{
    UNROLLED (int r = 0; r < rows; r++)
        sum[r] += weight * (m[r] * xyz[0] + m[4 + r] * xyz[1] + m[8 + r] * xyz[2] + m[12 + r]);
}

/* sum += weight * m * (xyz, 0) */
INLINE void add_direction(float *sum, float weight, const float *m, const float *xyz)
{
    UNROLLED (int r = 0; r < 3; r++)
        sum[r] += weight * (m[r] * xyz[0] + m[4 + r] * xyz[1] + m[8 + r] * xyz[2]);
}

INLINE void store_scaled(char *to, const float *xyz, float scale)
{
    UNROLLED (size_t i = 0; i < 3; i++) {
        float value = xyz[i] * scale;
        memcpy(to + i * sizeof value, &value, sizeof value);
    }
}

/* FLT_MIN keeps zero as zero without a branch. */
INLINE void store_scalar_direction(char *to, const float *xyz, bool unit)
{
    float square = xyz[0] * xyz[0] + xyz[1] * xyz[1] + xyz[2] * xyz[2];
    store_scaled(to, xyz, unit ? 1 / sqrtf(square + FLT_MIN) : 1);
}

/* One vertex's sums over its influences, in homogeneous coordinates. */
struct sums {
    float position[4], normal[3], tangent[3];
};

/* Adds one influence. `xyz` has the position, normal and tangent one after the other. */
INLINE void add_influence(struct sums *sums, unsigned attributes, int rows, float weight,
                          const float *matrix, const float *normal_matrix, const float *xyz)
{
    add_point(sums->position, rows, weight, matrix, xyz);
    if (attributes > NORMAL)
        add_direction(sums->normal, weight, normal_matrix, xyz + 3);
    if (attributes > TANGENT)
        add_direction(sums->tangent, weight, matrix, xyz + 6);
}

INLINE void store_sums(const struct cursor *out, unsigned attributes, const struct sums *sums,
                       float position_scale, bool unit)
{
    store_scaled(out->at[POSITION], sums->position, position_scale);
    if (attributes > NORMAL)
        store_scalar_direction(out->at[NORMAL], sums->normal, unit);
    if (attributes > TANGENT)
        store_scalar_direction(out->at[TANGENT], sums->tangent, unit);
}

/* The inverse transpose of the 3x3, or zero where that is singular. */
void skinlab_normal_matrix(const float *matrix, float *normal_matrix);

/* Adds one influence whose skin matrix is yet to be made. */
INLINE void add_unposed_influence(struct sums *sums, unsigned attributes, bool inverse_transpose,
                                  float weight, const float *pose, const float *inverse_bind,
                                  const float *xyz)
{
    float matrix[MATRIX_FLOATS], inverted[MATRIX_FLOATS];
    const float *normal_matrix = matrix;
    matrix_multiply(pose, inverse_bind, matrix);
    if (attributes > NORMAL && inverse_transpose) {
        skinlab_normal_matrix(matrix, inverted);
        normal_matrix = inverted;
    }
    add_influence(sums, attributes, 4, weight, matrix, normal_matrix, xyz);
}

/* Makes the normal matrices or dual quaternions that go with a palette of skin matrices. */
void skinlab_pose_extras(const struct bound *bound, const float *palette, float *extras);

/* Palettes: the pose as it is, and a skin matrix per joint. */
void skinlab_pose_copy(const skinlab_bound *head, const float *matrices, void *palette);
void skinlab_pose_scalar(const skinlab_bound *head, const float *matrices, void *palette);

/* The loop of a pose that makes a skin matrix per joint, around one way to multiply. */
INLINE void pose_joints(const skinlab_bound *head, const float *matrices, float *palette,
                        void (*product)(const float *, const float *, float *))
{
    const struct bound *bound = (const struct bound *)head;
    const float *inverse_binds = bound->inverse_binds;
    for (size_t i = 0, end = bound->joint_count * MATRIX_FLOATS; i < end; i += MATRIX_FLOATS)
        product(matrices + i, inverse_binds + i, palette + i);
    if (bound->inverse_transpose || bound->quaternions)
        skinlab_pose_extras(bound, palette, palette + bound->joint_count * MATRIX_FLOATS);
}

#endif
