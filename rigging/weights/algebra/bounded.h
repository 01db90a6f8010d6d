/* The least x'Qx with 0 <= x <= 1, for a sparse Q. */
#ifndef RIGGING_WEIGHTS_ALGEBRA_BOUNDED_H
#define RIGGING_WEIGHTS_ALGEBRA_BOUNDED_H

#include "rigging/weights/algebra/sparse.h"

/* Entries that are `fixed` keep their value in `x`, and must make the rest positive definite. The
 * other entries are a first guess at which end up on a bound. Fails unless it converges. */
bool bounded_minimise(const struct sparse *q, const bool *fixed, double *x, struct error *error);

#endif
