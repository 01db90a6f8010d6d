#include "datasets/animate/affine.h"

struct affine affine_load(const float matrix[16])
{
    struct affine affine;
    for (int c = 0; c < 4; c++)
        vector_load(matrix + 4 * c, affine.columns[c]);
    return affine;
}

void affine_store(const struct affine *affine, float matrix[16])
{
    for (int c = 0; c < 4; c++) {
        vector_store(affine->columns[c], matrix + 4 * c);
        matrix[4 * c + 3] = c == 3;
    }
}

struct affine affine_multiply(const struct affine *a, const struct affine *b)
{
    struct affine product;
    for (int c = 0; c < 4; c++)
        affine_apply(a, b->columns[c], c == 3, product.columns[c]);
    return product;
}

double affine_determinant(const struct affine *affine)
{
    double across[3];
    vector_cross(affine->columns[1], affine->columns[2], across);
    return vector_dot(affine->columns[0], across);
}

struct affine affine_inverse_transpose(const struct affine *affine)
{
    double reciprocal = 1 / affine_determinant(affine);
    struct affine result = {0};
    for (int c = 0; c < 3; c++) {
        double cofactors[3];
        vector_cross(affine->columns[(c + 1) % 3], affine->columns[(c + 2) % 3], cofactors);
        vector_add_scaled(result.columns[c], reciprocal, cofactors);
    }
    return result;
}

struct affine affine_inverse(const struct affine *affine)
{
    struct affine rows = affine_inverse_transpose(affine);
    struct affine inverse;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++)
            inverse.columns[c][r] = rows.columns[r][c];
        inverse.columns[3][r] = -vector_dot(rows.columns[r], affine->columns[3]);
    }
    return inverse;
}

struct affine affine_without_scale(const struct affine *affine, double scale[3])
{
    struct affine result = *affine;
    for (int c = 0; c < 3; c++)
        scale[c] = vector_normalise(result.columns[c]);
    if (affine_determinant(affine) < 0) {
        scale[0] = -scale[0];
        vector_add_scaled(result.columns[0], -2, result.columns[0]);
    }
    return result;
}
