#include "rigging/weights/algebra/sparse.h"

#include <suitesparse/amd.h>
#include <suitesparse/ldl.h>

/* Builds a matrix a column at a time, adding up what goes to the same row. */
struct builder {
    struct sparse *matrix;
    GArray *rows, *values;
    int *places; /* where each row was last stored */
    int start;   /* of the open column */
};

static struct builder builder_create(int size)
{
    struct builder builder = {.matrix = g_new(struct sparse, 1),
                              .rows = g_array_new(false, false, sizeof(int)),
                              .values = g_array_new(false, false, sizeof(double)),
                              .places = g_new(int, size)};
    *builder.matrix = (struct sparse){.size = size, .starts = g_new(int, size + 1)};
    for (int row = 0; row < size; row++)
        builder.places[row] = -1;
    return builder;
}

static void builder_add(struct builder *builder, int row, double value)
{
    if (builder->places[row] >= builder->start) {
        g_array_index(builder->values, double, builder->places[row]) += value;
        return;
    }
    builder->places[row] = (int)builder->rows->len;
    g_array_append_val(builder->rows, row);
    g_array_append_val(builder->values, value);
}

static void builder_open(struct builder *builder, int column)
{
    builder->start = builder->matrix->starts[column] = (int)builder->rows->len;
    builder_add(builder, column, 0);
}

static struct sparse *builder_finish(struct builder *builder)
{
    struct sparse *matrix = builder->matrix;
    matrix->starts[matrix->size] = (int)builder->rows->len;
    matrix->rows = (int *)g_array_free(builder->rows, false);
    matrix->values = (double *)g_array_free(builder->values, false);
    g_free(builder->places);
    return matrix;
}

struct sparse *sparse_laplacian(size_t size, const struct edge *edges, size_t edge_count)
{
    /* Each node's edge ends as a linked list; end e of edge i is number 2i + e + 1. */
    g_autofree size_t *first = g_new0(size_t, size);
    g_autofree size_t *next = g_new(size_t, 2 * edge_count);
    for (size_t end = 0; end < 2 * edge_count; end++) {
        int node = end % 2 ? edges[end / 2].to : edges[end / 2].from;
        next[end] = first[node];
        first[node] = end + 1;
    }
    struct builder builder = builder_create((int)size);
    for (int node = 0; node < (int)size; node++) {
        builder_open(&builder, node);
        for (size_t end = first[node]; end; end = next[end - 1]) {
            struct edge edge = edges[(end - 1) / 2];
            builder_add(&builder, node, edge.weight);
            builder_add(&builder, edge.from == node ? edge.to : edge.from, -edge.weight);
        }
    }
    return builder_finish(&builder);
}

struct sparse *sparse_bilaplacian(const struct sparse *laplacian, const double *masses,
                                  double tension)
{
    const int *starts = laplacian->starts, *rows = laplacian->rows;
    struct builder builder = builder_create(laplacian->size);
    for (int column = 0; column < laplacian->size; column++) {
        builder_open(&builder, column);
        for (int p = starts[column]; p < starts[column + 1]; p++) {
            int middle = rows[p];
            double scale = laplacian->values[p] / (masses ? masses[middle] : 1);
            builder_add(&builder, middle, tension * laplacian->values[p]);
            for (int q = starts[middle]; q < starts[middle + 1]; q++)
                builder_add(&builder, rows[q], scale * laplacian->values[q]);
        }
    }
    return builder_finish(&builder);
}

void sparse_free(struct sparse *matrix)
{
    g_free(matrix->starts);
    g_free(matrix->rows);
    g_free(matrix->values);
    g_free(matrix);
}

struct factor {
    const struct sparse *matrix;
    int size;
    int *unknowns; /* their rows in the matrix, in the order of elimination */
    int *starts, *rows;
    double *values, *diagonal;
};

/* Lists the unknowns' rows in `unknowns`. */
static struct sparse *submatrix(const struct sparse *matrix, const bool *unknown, int *unknowns)
{
    g_autofree int *renumbered = g_new(int, matrix->size);
    int size = 0;
    for (int row = 0; row < matrix->size; row++) {
        renumbered[row] = !unknown || unknown[row] ? size : -1;
        if (renumbered[row] >= 0)
            unknowns[size++] = row;
    }
    struct builder builder = builder_create(size);
    for (int column = 0; column < size; column++) {
        builder_open(&builder, column);
        for (int p = matrix->starts[unknowns[column]]; p < matrix->starts[unknowns[column] + 1];
             p++)
            if (renumbered[matrix->rows[p]] >= 0)
                builder_add(&builder, renumbered[matrix->rows[p]], matrix->values[p]);
    }
    return builder_finish(&builder);
}

static bool factorise(struct factor *f, const struct sparse *a, int *order, struct error *error)
{
    int n = f->size = a->size;
    double info[AMD_INFO];
    if (amd_order(n, a->starts, a->rows, order, NULL, info) < AMD_OK || info[AMD_LNZ] > 1e9)
        return FAIL(error, "a system of %d unknowns is too large to factorise", n);

    g_autofree int *work = g_new(int, 5 * (size_t)n);
    int *tree = work, *counts = tree + n, *flags = counts + n, *pattern = flags + n,
        *inverse = pattern + n;
    f->starts = g_new(int, n + 1);
    ldl_symbolic(n, a->starts, a->rows, f->starts, tree, counts, flags, order, inverse);
    f->rows = g_try_new(int, f->starts[n] + 1);
    f->values = g_try_new(double, f->starts[n] + 1);
    if (!f->rows || !f->values)
        return FAIL(error, "out of memory to factorise a system of %d unknowns", n);

    f->diagonal = g_new(double, n);
    g_autofree double *row = g_new(double, n);
    return ldl_numeric(n, a->starts, a->rows, a->values, f->starts, tree, counts, f->rows,
                       f->values, f->diagonal, row, pattern, flags, order, inverse) == n ||
           FAIL(error, "a system of %d unknowns is singular", n);
}

struct factor *factor_create(const struct sparse *matrix, const bool *unknown, struct error *error)
{
    g_autoptr(Factor) result = g_new0(struct factor, 1);
    result->matrix = matrix;
    g_autofree int *unknowns = g_new(int, matrix->size);
    g_autoptr(Sparse) part = submatrix(matrix, unknown, unknowns);
    int *order = result->unknowns = g_new(int, part->size);
    if (part->size > 0 && !factorise(result, part, order, error))
        return NULL;
    for (int i = 0; i < part->size; i++)
        order[i] = unknowns[order[i]];
    return g_steal_pointer(&result);
}

void factor_solve(const struct factor *factor, const double *right, double *x)
{
    int n = factor->size;
    bool any_given = n < factor->matrix->size;
    g_autofree double *y = g_new(double, n);
    for (int i = 0; i < n; i++)
        x[factor->unknowns[i]] = 0;
    for (int i = 0; i < n; i++) {
        int row = factor->unknowns[i];
        y[i] =
            (right ? right[row] : 0) - (any_given ? sparse_row_times(factor->matrix, row, x) : 0);
    }
    ldl_lsolve(n, y, factor->starts, factor->rows, factor->values);
    ldl_dsolve(n, y, factor->diagonal);
    ldl_ltsolve(n, y, factor->starts, factor->rows, factor->values);
    for (int i = 0; i < n; i++)
        x[factor->unknowns[i]] = y[i];
}

double factor_work(const struct factor *factor)
{
    double work = 0;
    for (int i = 0; i < factor->size; i++) {
        double entries = factor->starts[i + 1] - factor->starts[i];
        work += entries * entries / 2;
    }
    return work;
}

void factor_free(struct factor *factor)
{
    g_free(factor->unknowns);
    g_free(factor->starts);
    g_free(factor->rows);
    g_free(factor->values);
    g_free(factor->diagonal);
    g_free(factor);
}
