#include "rigging/weights/algebra/dense.h"

#include "rigging/libraries.h"

#include <glib.h>
#include <lapacke.h>

#define FUNCTIONS(F) F(LAPACKE_dgesvd_work) F(LAPACKE_dposv_work)

static struct {
    FUNCTIONS(LIBRARY_POINTER)
} library;

bool dense_load(struct error *error)
{
    static const struct library_function functions[] = {FUNCTIONS(LIBRARY_FUNCTION){0}};
    return library_load("liblapacke.so.3", functions, error);
}

bool dense_solve(int size, double *a, double *b)
{
    return library.LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', size, 1, a, size, b, size) == 0;
}

/* Kabsch: U V' of the singular value decomposition, with the weakest axis flipped if that is a
 * reflection. */
struct affine best_rotation(struct affine covariance)
{
    struct affine u = {0}, v_transposed = {0};
    double singular[3], work[32];
    library.LAPACKE_dgesvd_work(LAPACK_COL_MAJOR, 'A', 'A', 3, 3, (double *)covariance.columns, 3,
                                singular, (double *)u.columns, 3, (double *)v_transposed.columns, 3,
                                work, G_N_ELEMENTS(work));
    if (affine_determinant(&u) * affine_determinant(&v_transposed) < 0)
        vector_add_scaled(u.columns[2], -2, u.columns[2]);
    return affine_multiply(&u, &v_transposed);
}

struct similarity fit_offsets(const vec3s *from, const vec3s *to, size_t count,
                              const struct similarity *prior)
{
    struct affine covariance = {0};
    double from_spread = 0, to_spread = 0;
    for (size_t i = 0; i < count; i++) {
        double a[3], b[3];
        vector_load(from[i].raw, a);
        vector_load(to[i].raw, b);
        covariance_add(&covariance, 1, a, b);
        from_spread += vector_dot(a, a);
        to_spread += vector_dot(b, b);
    }
    if (from_spread < 1e-12 || to_spread < 1e-12)
        return (struct similarity){.rotation = prior->rotation, .scale = prior->scale};

    double prior_weight = 1e-3 * sqrt(from_spread * to_spread);
    for (int k = 0; k < 9; k++)
        covariance.columns[k / 3][k % 3] += prior_weight * prior->rotation.raw[k / 3][k % 3];
    struct affine rotation = best_rotation(covariance);
    struct similarity result = {.scale = (float)sqrt(to_spread / from_spread)};
    for (int k = 0; k < 3; k++)
        vector_store(rotation.columns[k], result.rotation.raw[k]);
    return result;
}

/* Returns the mean, and fills `offsets` with each point less that. */
static vec3s centre(const vec3s *points, size_t count, vec3s *offsets)
{
    vec3s mean = {0};
    for (size_t i = 0; i < count; i++)
        mean = glms_vec3_muladds(points[i], 1 / (float)count, mean);
    for (size_t i = 0; i < count; i++)
        offsets[i] = glms_vec3_sub(points[i], mean);
    return mean;
}

struct similarity fit_points(const vec3s *from, const vec3s *to, size_t count)
{
    g_autofree vec3s *from_offsets = g_new(vec3s, count);
    g_autofree vec3s *to_offsets = g_new(vec3s, count);
    vec3s from_mean = centre(from, count, from_offsets), to_mean = centre(to, count, to_offsets);
    /* Over again, so that the identity as a prior does not hold back a rotation that is well
     * defined. */
    struct similarity result = {.rotation = glms_mat3_identity(), .scale = 1};
    for (int pass = 0; pass < 8; pass++)
        result = fit_offsets(from_offsets, to_offsets, count, &result);
    result.translation = glms_vec3_sub(to_mean, similarity_apply(&result, from_mean));
    return result;
}
