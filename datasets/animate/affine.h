/* Affine transforms in double precision, which cglm does not have. */
#ifndef DATASETS_ANIMATE_AFFINE_H
#define DATASETS_ANIMATE_AFFINE_H

#include "datasets/vector.h"

/* The three columns of the 3x3, then the translation. */
struct affine {
    double columns[4][3];
};

/* From and to 16 floats, column-major. */
struct affine affine_load(const float matrix[16]);
void affine_store(const struct affine *affine, float matrix[16]);

/* `w` is 1 for a point and 0 for a direction. */
static inline void affine_apply(const struct affine *affine, const double vector[3], double w,
                                double result[3])
{
    const double(*c)[3] = affine->columns;
    for (int k = 0; k < 3; k++)
        result[k] = c[0][k] * vector[0] + c[1][k] * vector[1] + c[2][k] * vector[2] + c[3][k] * w;
}

struct affine affine_multiply(const struct affine *a, const struct affine *b);

double affine_determinant(const struct affine *affine);

/* With columns of unit length. `scale` gets the lengths, the first negative for a mirror. */
struct affine affine_without_scale(const struct affine *affine, double scale[3]);

/* These two need a determinant that is not zero. The second is of the 3x3, with no translation. */
struct affine affine_inverse(const struct affine *affine);
struct affine affine_inverse_transpose(const struct affine *affine);

#endif
