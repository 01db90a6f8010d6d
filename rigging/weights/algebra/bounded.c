/* Block principal pivoting (Judice and Pires 1994): solve with a guess at the entries that lie on
 * a bound, and move all that contradict the guess at once. Should that go round in circles, move
 * one at a time by Murty's rule, which cannot. */
#include "rigging/weights/algebra/bounded.h"

/* How far past a bound, or how hard pulled off one, still counts as optimal. */
static const double tolerance = 1e-9;

/* The edge of a weight moves two cells a step, so block steps end long before this or never. */
enum { BLOCK_STEPS = 200, MOST_STEPS = 2000 };

/* Lists the entries that break the Karush-Kuhn-Tucker conditions. */
static size_t find_violations(const struct sparse *q, const bool *fixed, const bool *between,
                              const double *x, int *violations)
{
    size_t count = 0;
    for (int i = 0; i < q->size; i++) {
        if (fixed[i])
            continue;
        double excess =
            between[i] ? MAX(-x[i], x[i] - 1) : (x[i] > 0 ? 1 : -1) * sparse_row_times(q, i, x);
        if (excess > tolerance)
            violations[count++] = i;
    }
    return count;
}

bool bounded_minimise(const struct sparse *q, const bool *fixed, double *x, struct error *error)
{
    g_autofree bool *between = g_new(bool, q->size);
    g_autofree int *violations = g_new(int, q->size);
    for (int i = 0; i < q->size; i++)
        between[i] = !fixed[i] && x[i] > 0 && x[i] < 1;

    for (int step = 0; step < MOST_STEPS; step++) {
        g_autoptr(Factor) system = factor_create(q, between, error);
        if (!system)
            return false;
        factor_solve(system, NULL, x);
        size_t count = find_violations(q, fixed, between, x, violations);
        if (count == 0)
            return true;
        for (size_t k = step > BLOCK_STEPS ? count - 1 : 0; k < count; k++) {
            int i = violations[k];
            between[i] = !between[i];
            x[i] = x[i] > 0.5;
        }
    }
    return FAIL(error, "the bounded solve did not converge in %d steps", MOST_STEPS);
}
