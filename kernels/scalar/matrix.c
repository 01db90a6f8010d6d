#include "scalar/matrix.h"

/* Floats must hold a normal matrix, and the square of a normal. */
#define LARGEST_ENTRY 0x1p50

/* In double precision, where neither a small nor a large scale can overflow the determinant.
 * Returns the size of the largest entry, which is 0 for a singular matrix. */
static double inverse_transpose(const float *matrix, double result[3][3])
{
    double lengths_squared = 1, largest = 0;
    for (int c = 0; c < 3; c++) {
        const float *own = matrix + 4 * c;
        const float *a = matrix + 4 * ((c + 1) % 3), *b = matrix + 4 * ((c + 2) % 3);
        result[c][0] = (double)a[1] * b[2] - (double)a[2] * b[1];
        result[c][1] = (double)a[2] * b[0] - (double)a[0] * b[2];
        result[c][2] = (double)a[0] * b[1] - (double)a[1] * b[0];
        lengths_squared *=
            (double)own[0] * own[0] + (double)own[1] * own[1] + (double)own[2] * own[2];
    }
    double determinant =
        matrix[0] * result[0][0] + matrix[1] * result[0][1] + matrix[2] * result[0][2];
    bool singular =
        determinant * determinant <= SKINLAB_SINGULAR * SKINLAB_SINGULAR * lengths_squared;
    double scale = singular ? 0 : 1 / determinant;
    for (int c = 0; c < 3; c++) {
        for (int r = 0; r < 3; r++) {
            result[c][r] *= scale;
            largest = fabs(result[c][r]) > largest ? fabs(result[c][r]) : largest;
        }
    }
    return largest;
}

/* Returns the size of the largest entry before it was scaled. One that `scale` leaves too large or
 * too small is brought to the limit, which keeps the direction of its normals. */
static double scaled_normal_matrix(const float *matrix, double scale, float *normal_matrix)
{
    double entries[3][3], largest = inverse_transpose(matrix, entries);
    if (largest * scale > LARGEST_ENTRY)
        scale = LARGEST_ENTRY / largest;
    else if (largest > 0 && largest * scale < 1 / LARGEST_ENTRY)
        scale = 1 / LARGEST_ENTRY / largest;
    memset(normal_matrix, 0, MATRIX_FLOATS * sizeof(float));
    for (int c = 0; c < 3; c++)
        for (int r = 0; r < 3; r++)
            normal_matrix[4 * c + r] = (float)(entries[c][r] * scale);
    return largest;
}

void skinlab_normal_matrix(const float *matrix, float *normal_matrix)
{
    scaled_normal_matrix(matrix, 1, normal_matrix);
}

/* Normals are renormalised, so all matrices may be scaled alike. Where one is past a limit, they
 * are made again with the sizes centred on 1, which keeps the ratios between joints. */
static void make_normal_matrices(const float *palette, size_t joint_count, float *normal_matrices)
{
    double least = HUGE_VAL, most = 0;
    for (size_t at = 0; at < joint_count * MATRIX_FLOATS; at += MATRIX_FLOATS) {
        double size = scaled_normal_matrix(palette + at, 1, normal_matrices + at);
        least = size > 0 && size < least ? size : least;
        most = size > most ? size : most;
    }
    if (most <= LARGEST_ENTRY && least >= 1 / LARGEST_ENTRY)
        return;
    /* If they are too far apart for that, those nearest to 1 keep their ratios. */
    double centre = most / least <= LARGEST_ENTRY * LARGEST_ENTRY ? sqrt(least * most)
                    : least > 1                                   ? least
                    : most < 1                                    ? most
                                                                  : 1;
    for (size_t at = 0; at < joint_count * MATRIX_FLOATS; at += MATRIX_FLOATS)
        scaled_normal_matrix(palette + at, 1 / centre, normal_matrices + at);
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
    if (bound->inverse_transpose)
        make_normal_matrices(palette, bound->joint_count, extras);
    for (size_t joint = 0; bound->quaternions && joint < bound->joint_count; joint++)
        dual_quaternion(palette + joint * MATRIX_FLOATS, extras + joint * DUAL_QUATERNION_FLOATS);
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
