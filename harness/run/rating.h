/* Holds measured cases against the machine's limits. */
#ifndef HARNESS_RUN_RATING_H
#define HARNESS_RUN_RATING_H

#include "harness/platform/limits.h"
#include "harness/results/results.h"

/* Both measure the limits that are not known yet, so call them while nothing else runs. */

/* Measures a limit again if the case seems to beat it: a busy host only ever lowers one. */
void rating_challenge(struct limits *limits, const struct result_case *result);

/* Sets limit_fraction and floor_ns_per_vertex. */
void rate_case(struct limits *limits, struct result_case *result);

#endif
