/* A COLLADA <sampler>: keys for one or more numbers, each stretch between two keys with its own
 * kind of interpolation. */
#ifndef DATASETS_FORMATS_COLLADA_COLLADA_CURVE_H
#define DATASETS_FORMATS_COLLADA_COLLADA_CURVE_H

#include "datasets/formats/collada/collada_values.h"

/* All but `times` and `values` may be empty. It points into the document. */
struct collada_curve {
    struct source times, values, kinds, in_tangents, out_tangents;
    size_t width;
};

/* It may have no key, and must then not be sampled. */
bool collada_curve_read(struct collada *document, xmlNode *sampler, size_t width,
                        struct collada_curve *curve);

static inline double collada_key_time(const struct collada_curve *curve, size_t key)
{
    return curve->times.floats[key * curve->times.stride];
}

/* The key at which the stretch that holds `time` starts, and how far along that stretch it is:
 * 0 where the key's value holds. */
size_t collada_curve_locate(const struct collada_curve *curve, double time, double *share);

bool collada_curve_is_straight(const struct collada_curve *curve, size_t key);

double collada_curve_value(const struct collada_curve *curve, size_t key, double share,
                           size_t component);

#endif
