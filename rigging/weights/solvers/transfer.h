/* Carries a template's weights over to the target's bones. */
#ifndef RIGGING_WEIGHTS_SOLVERS_TRANSFER_H
#define RIGGING_WEIGHTS_SOLVERS_TRANSFER_H

#include "rigging/weights/shape/scene.h"
#include "rigging/weights/solvers/solver.h"
#include "rigging/weights/templates/match.h"

/* Filled-in weights have the least L M^-1 L + tension x L. With this tension a slope runs on for
 * about 3% of the diagonal, and does not overshoot across a large gap. */
#define INPAINTING_TENSION 1000.0

/* The closest thing in `template` to each vertex of the target, for g_free. */
struct closest *find_closest(const struct problem *problem, const struct scene *template);

/* Each vertex takes the weights at its `sources` entry, or none if that is infinitely far. Then
 * `fill`, unless NULL, replaces those of its unknowns. */
void transfer_weights(const struct problem *problem, const struct closest *sources,
                      const struct factor *fill, struct weight_table *table);

#endif
