/* Wolfe's active-set method for the nearest point of a polytope (1976). */
#include "rigging/weights/algebra/simplex.h"

#include "rigging/weights/algebra/dense.h"

#include <glib.h>

/* Of vectors this nearly as good, the first is taken, so that rounding does not choose. */
static const double tie = 1e-3;

struct corral {
    const double *vectors;
    size_t dimension;
    struct mix mix;
    double products[MIX_CAPACITY][MIX_CAPACITY]; /* of its members */
};

/* Four sums, which the processor can add side by side. */
static double dot(const double *a, const double *b, size_t dimension)
{
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= dimension; i += 4)
        for (size_t k = 0; k < 4; k++)
            sums[k] += a[i + k] * b[i + k];
    for (; i < dimension; i++)
        sums[0] += a[i] * b[i];
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static const double *vector_at(const struct corral *corral, size_t index)
{
    return corral->vectors + index * corral->dimension;
}

static void admit(struct corral *corral, size_t index, double share)
{
    struct mix *mix = &corral->mix;
    size_t slot = mix->count++;
    mix->members[slot] = index;
    mix->shares[slot] = share;
    for (size_t m = 0; m <= slot; m++)
        corral->products[m][slot] = corral->products[slot][m] =
            dot(vector_at(corral, mix->members[m]), vector_at(corral, index), corral->dimension);
}

static void expel(struct corral *corral, size_t slot)
{
    struct mix *mix = &corral->mix;
    size_t last = --mix->count;
    mix->members[slot] = mix->members[last];
    mix->shares[slot] = mix->shares[last];
    for (size_t m = 0; m < last; m++)
        corral->products[m][slot] = corral->products[slot][m] =
            corral->products[m == slot ? last : m][last];
}

/* The shortest mix of the members, with shares of any sign. Adding a constant to every product
 * leaves that alone, and keeps the matrix definite when the mix can reach zero. */
static bool affine_minimum(const struct corral *corral, double *shares)
{
    size_t count = corral->mix.count;
    double matrix[MIX_CAPACITY * MIX_CAPACITY], scale = 1e-30, sum = 0;
    for (size_t m = 0; m < count; m++)
        scale += corral->products[m][m];
    for (size_t m = 0; m < count; m++) {
        shares[m] = 1;
        for (size_t n = 0; n < count; n++)
            matrix[m * count + n] = corral->products[m][n] / scale + 1 + (m == n) * 1e-13;
    }
    if (!dense_solve((int)count, matrix, shares))
        return false;
    for (size_t m = 0; m < count; m++)
        sum += shares[m];
    for (size_t m = 0; m < count; m++)
        shares[m] /= sum;
    return true;
}

/* Moves towards that minimum, dropping each member whose share reaches 0 on the way. */
static void descend(struct corral *corral)
{
    struct mix *mix = &corral->mix;
    for (double wanted[MIX_CAPACITY]; affine_minimum(corral, wanted);) {
        double step = 1;
        size_t blocker = SIZE_MAX;
        for (size_t m = 0; m < mix->count; m++) {
            if (wanted[m] < 0 && mix->shares[m] < step * (mix->shares[m] - wanted[m])) {
                step = mix->shares[m] / (mix->shares[m] - wanted[m]);
                blocker = m;
            }
        }
        for (size_t m = 0; m < mix->count; m++)
            mix->shares[m] += step * (wanted[m] - mix->shares[m]);
        if (blocker == SIZE_MAX)
            return;
        expel(corral, blocker);
    }
}

/* The vector that shortens the mix fastest, or SIZE_MAX if none does by more than rounding. */
static size_t best_newcomer(const struct corral *corral, size_t count, double *point)
{
    for (size_t i = 0; i < corral->dimension; i++) {
        point[i] = 0;
        for (size_t m = 0; m < corral->mix.count; m++)
            point[i] += corral->mix.shares[m] * vector_at(corral, corral->mix.members[m])[i];
    }
    double least = (1 - 1e-4) * dot(point, point, corral->dimension) - 1e-12;
    size_t best = SIZE_MAX;
    for (size_t index = 0; index < count; index++) {
        double product = dot(point, vector_at(corral, index), corral->dimension);
        if (product < least) {
            least = product - fabs(product) * tie;
            best = index;
        }
    }
    return best;
}

/* Of two that are equal but for rounding, as left and right are on a spine, always the same. */
static size_t lightest(const struct mix *mix)
{
    size_t slot = 0;
    for (size_t m = 1; m < mix->count; m++)
        if (mix->shares[m] <
            mix->shares[slot] * (mix->members[m] > mix->members[slot] ? 1.001 : 0.999))
            slot = m;
    return slot;
}

struct mix shortest_mix(const double *vectors, size_t count, size_t dimension, size_t most)
{
    struct corral corral = {.vectors = vectors, .dimension = dimension};
    size_t shortest = 0;
    double least = INFINITY;
    for (size_t index = 0; index < count; index++) {
        double square = dot(vector_at(&corral, index), vector_at(&corral, index), dimension);
        if (square < least) {
            least = square * (1 - tie);
            shortest = index;
        }
    }
    admit(&corral, shortest, 1);

    g_autofree double *point = g_new(double, dimension);
    for (int round = 0; round < 2 * MIX_CAPACITY && corral.mix.count < MIX_CAPACITY; round++) {
        size_t newcomer = best_newcomer(&corral, count, point);
        if (newcomer == SIZE_MAX)
            break;
        admit(&corral, newcomer, 0);
        descend(&corral);
    }
    while (corral.mix.count > most) {
        expel(&corral, lightest(&corral.mix));
        descend(&corral);
    }
    return corral.mix;
}
