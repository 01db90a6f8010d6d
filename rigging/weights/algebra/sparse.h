/* Symmetric sparse matrices, and their factorisation by SuiteSparse's LDL and AMD. */
#ifndef RIGGING_WEIGHTS_ALGEBRA_SPARSE_H
#define RIGGING_WEIGHTS_ALGEBRA_SPARSE_H

#include "support/error.h"

#include <glib.h>

/* Compressed columns, both triangles, rows in any order. Every diagonal entry is stored, first in
 * its column. */
typedef struct sparse {
    int size;
    int *starts, *rows;
    double *values;
} Sparse;

struct edge {
    int from, to;
    double weight;
};

/* The positive semi-definite Laplacian of a graph. An edge listed twice adds up. */
struct sparse *sparse_laplacian(size_t size, const struct edge *edges, size_t edge_count);

/* L M^-1 L + tension x L, for a diagonal M; NULL is the identity. */
struct sparse *sparse_bilaplacian(const struct sparse *laplacian, const double *masses,
                                  double tension);

void sparse_free(struct sparse *matrix);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sparse, sparse_free)

static inline double *sparse_diagonal(const struct sparse *matrix, size_t index)
{
    return &matrix->values[matrix->starts[index]];
}

/* One entry of matrix x vector. */
static inline double sparse_row_times(const struct sparse *matrix, size_t row, const double *vector)
{
    double sum = 0;
    for (int p = matrix->starts[row]; p < matrix->starts[row + 1]; p++)
        sum += matrix->values[p] * vector[matrix->rows[p]];
    return sum;
}

typedef struct factor Factor;

/* Of the rows and columns that are `unknown`, or of all for NULL. They must be positive definite.
 * Borrows the matrix. */
struct factor *factor_create(const struct sparse *matrix, const bool *unknown, struct error *error);

/* Sets the unknowns of `x` so that their rows of matrix x `x` equal `right`'s; NULL is zero. The
 * other entries of `x` are given. Threads may share a factor. */
void factor_solve(const struct factor *factor, const double *right, double *x);

/* About how many multiplications it took. */
double factor_work(const struct factor *factor);

void factor_free(struct factor *factor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Factor, factor_free)

#endif
