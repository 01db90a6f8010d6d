/* Block principal pivoting (Judice and Pires 1994): solve with a guess at the entries that lie on
 * a bound, and move all that contradict the guess at once. Should that go round in circles, move
 * one at a time by Murty's rule, which cannot.
 *
 * A step moves the edge of a weight by only two cells, and in a thick body each costs a large
 * factorisation. So the first few guesses are improved by gradient descent, which is cheap. */
#include "rigging/weights/algebra/bounded.h"

#include <math.h>

/* How far past a bound, or how hard pulled off one, still counts as optimal. */
static const double tolerance = 1e-9;

/* Block steps end long before their limit, or never. */
enum { DESCENTS = 5, BLOCK_STEPS = 200, MOST_STEPS = 2000 };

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

/* The entries that descent looks at: far from the bone all are 0, and stay so. */
struct front {
    int *entries;
    size_t count;
    enum { ASLEEP, LISTED, SPREAD } * states;
};

static void wake_neighbours(const struct sparse *q, const bool *fixed, int entry,
                            struct front *front)
{
    for (int p = q->starts[entry]; p < q->starts[entry + 1]; p++) {
        int row = q->rows[p];
        if (front->states[row] == ASLEEP && !fixed[row]) {
            front->states[row] = LISTED;
            front->entries[front->count++] = row;
        }
    }
    front->states[entry] = SPREAD;
}

/* Projected gradient steps with Nesterov's momentum, for about `work` multiplications. */
static void descend(const struct sparse *q, const bool *fixed, double work, double *x)
{
    struct front front = {.entries = g_new(int, q->size),
                          .states = g_malloc0_n(q->size, sizeof *front.states)};
    double steepest = 0; /* Gershgorin's bound on the eigenvalues */
    for (int i = 0; i < q->size; i++) {
        double sum = 0;
        for (int p = q->starts[i]; p < q->starts[i + 1]; p++)
            sum += fabs(q->values[p]);
        steepest = MAX(steepest, sum);
        if ((x[i] = CLAMP(x[i], 0, 1)) > 0)
            wake_neighbours(q, fixed, i, &front);
    }
    g_autofree double *ahead = g_memdup2(x, q->size * sizeof *x);
    g_autofree double *slopes = g_new(double, q->size);
    double row_length = (double)q->starts[q->size] / q->size, rate = 1 / steepest;
    for (int step = 0; work > 0 && front.count; step++) {
        size_t count = front.count;
        for (size_t k = 0; k < count; k++)
            slopes[k] = sparse_row_times(q, front.entries[k], ahead);
        double momentum = step / (step + 3.0);
        for (size_t k = 0; k < count; k++) {
            int i = front.entries[k];
            double next = CLAMP(ahead[i] - rate * slopes[k], 0, 1);
            ahead[i] = next + momentum * (next - x[i]);
            x[i] = next;
            if (next > 0 && front.states[i] != SPREAD)
                wake_neighbours(q, fixed, i, &front);
        }
        work -= row_length * (double)count;
    }
    g_free(front.entries);
    g_free(front.states);
}

static void guess_from(const double *x, const bool *fixed, int size, bool *between)
{
    for (int i = 0; i < size; i++)
        between[i] = !fixed[i] && x[i] > 0 && x[i] < 1;
}

bool bounded_minimise(const struct sparse *q, const bool *fixed, double *x, struct error *error)
{
    g_autofree bool *between = g_new(bool, q->size);
    g_autofree int *violations = g_new(int, q->size);
    guess_from(x, fixed, q->size, between);

    for (int step = 0; step < MOST_STEPS; step++) {
        g_autoptr(Factor) system = factor_create(q, between, error);
        if (!system)
            return false;
        factor_solve(system, NULL, x);
        size_t count = find_violations(q, fixed, between, x, violations);
        if (count == 0)
            return true;
        if (step < DESCENTS) {
            descend(q, fixed, factor_work(system) / 2, x);
            guess_from(x, fixed, q->size, between);
            continue;
        }
        for (size_t k = step > BLOCK_STEPS ? count - 1 : 0; k < count; k++) {
            int i = violations[k];
            between[i] = !between[i];
            x[i] = x[i] > 0.5;
        }
    }
    return FAIL(error, "the bounded solve did not converge in %d steps", MOST_STEPS);
}
