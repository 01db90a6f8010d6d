#include "scalar/matrix.h"

/* In double precision, where neither a small nor a large scale can overflow the determinant. */
void skinlab_normal_matrix(const float *matrix, float *normal_matrix)
{
    double cofactors[3][3], lengths_squared = 1;
    for (int c = 0; c < 3; c++) {
        const float *own = matrix + 4 * c;
        const float *a = matrix + 4 * ((c + 1) % 3), *b = matrix + 4 * ((c + 2) % 3);
        cofactors[c][0] = (double)a[1] * b[2] - (double)a[2] * b[1];
        cofactors[c][1] = (double)a[2] * b[0] - (double)a[0] * b[2];
        cofactors[c][2] = (double)a[0] * b[1] - (double)a[1] * b[0];
        lengths_squared *=
            (double)own[0] * own[0] + (double)own[1] * own[1] + (double)own[2] * own[2];
    }
    double determinant =
        matrix[0] * cofactors[0][0] + matrix[1] * cofactors[0][1] + matrix[2] * cofactors[0][2];

    memset(normal_matrix, 0, MATRIX_FLOATS * sizeof(float));
    if (determinant * determinant <= SKINLAB_SINGULAR * SKINLAB_SINGULAR * lengths_squared)
        return;
    double scale = 1 / determinant;
    for (int c = 0; c < 3; c++)
        for (int r = 0; r < 3; r++)
            normal_matrix[4 * c + r] = (float)(cofactors[c][r] * scale);
}

/* A rigid matrix as the rotation's xyzw, then the dual part's. The rotation is a row of the table
 * of 4 q[i] q[j], normalised; the row with the largest diagonal loses the fewest digits. */
static void dual_quaternion(const float *m, float *result)
{
    float xy = m[1] + m[4], xz = m[2] + m[8], yz = m[6] + m[9];
    float xw = m[6] - m[9], yw = m[8] - m[2], zw = m[1] - m[4];
    const float products[4][4] = {
        {1 + m[0] - m[5] - m[10], xy, xz, xw},
        {xy, 1 - m[0] + m[5] - m[10], yz, yw},
        {xz, yz, 1 - m[0] - m[5] + m[10], zw},
        {xw, yw, zw, 1 + m[0] + m[5] + m[10]},
    };
    int largest = 3;
    for (int i = 0; i < 3; i++)
        if (products[i][i] > products[largest][largest])
            largest = i;
    const float *row = products[largest], *t = m + 12;
    float scale = 1 / sqrtf(row[0] * row[0] + row[1] * row[1] + row[2] * row[2] + row[3] * row[3]);
    float x = row[0] * scale, y = row[1] * scale, z = row[2] * scale, w = row[3] * scale;
    const float both[DUAL_QUATERNION_FLOATS] = {
        x,
        y,
        z,
        w,
        0.5f * (t[0] * w + t[1] * z - t[2] * y),
        0.5f * (t[1] * w + t[2] * x - t[0] * z),
        0.5f * (t[2] * w + t[0] * y - t[1] * x),
        -0.5f * (t[0] * x + t[1] * y + t[2] * z),
    };
    memcpy(result, both, sizeof both);
}

void skinlab_pose_extras(const struct bound *bound, const float *palette, float *extras)
{
    for (size_t joint = 0; joint < bound->joint_count; joint++) {
        const float *matrix = palette + joint * MATRIX_FLOATS;
        if (bound->quaternions)
            dual_quaternion(matrix, extras + joint * DUAL_QUATERNION_FLOATS);
        else
            skinlab_normal_matrix(matrix, extras + joint * MATRIX_FLOATS);
    }
}

void skinlab_pose_copy(const skinlab_bound *head, const float *matrices, void *palette)
{
    const struct bound *bound = (const struct bound *)head;
    memcpy(palette, matrices, bound->joint_count * MATRIX_FLOATS * sizeof(float));
}

void skinlab_pose_scalar(const skinlab_bound *head, const float *matrices, void *palette)
{
    pose_joints(head, matrices, palette, matrix_multiply);
}
