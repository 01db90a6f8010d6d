/* The shortest convex mix of a few among many vectors. */
#ifndef RIGGING_WEIGHTS_ALGEBRA_SIMPLEX_H
#define RIGGING_WEIGHTS_ALGEBRA_SIMPLEX_H

#include <stddef.h>

enum { MIX_CAPACITY = 24 };

struct mix {
    size_t count;
    size_t members[MIX_CAPACITY];
    double shares[MIX_CAPACITY]; /* positive, and they sum to 1 */
};

/* Of at most `most` of `count` vectors, which follow each other. Needs dense_load. */
struct mix shortest_mix(const double *vectors, size_t count, size_t dimension, size_t most);

#endif
