/* Small dense problems, through LAPACKE. */
#ifndef RIGGING_WEIGHTS_ALGEBRA_DENSE_H
#define RIGGING_WEIGHTS_ALGEBRA_DENSE_H

#include "datasets/animate/affine.h"
#include "support/error.h"

#include <cglm/struct.h>

/* Call this before the functions below, which any thread may then use. */
bool dense_load(struct error *error);

/* Solves a x = b in place, for a symmetric positive definite `a`, which it overwrites. */
bool dense_solve(int size, double *a, double *b);

/* The rotation R with the greatest sum of to . R from, given the sum of to x from' in the 3x3 of
 * `covariance`. It has no translation. */
struct affine best_rotation(struct affine covariance);

/* covariance += weight x to x from' */
static inline void covariance_add(struct affine *covariance, double weight, const double from[3],
                                  const double to[3])
{
    for (int k = 0; k < 3; k++)
        vector_add_scaled(covariance->columns[k], weight * from[k], to);
}

struct similarity {
    mat3s rotation;
    float scale;
    vec3s translation;
};

static inline vec3s similarity_apply(const struct similarity *similarity, vec3s point)
{
    vec3s turned = glms_mat3_mulv(similarity->rotation, point);
    return glms_vec3_add(glms_vec3_scale(turned, similarity->scale), similarity->translation);
}

/* Turns and scales the offsets `from` onto `to`. What they leave open, such as the roll about a
 * single offset, stays as in `prior`. The translation is zero. */
struct similarity fit_offsets(const vec3s *from, const vec3s *to, size_t count,
                              const struct similarity *prior);

/* The same for points, with a translation. */
struct similarity fit_points(const vec3s *from, const vec3s *to, size_t count);

#endif
