/* Takes the samples of several cases, interleaved. */
#ifndef HARNESS_MEASURE_SAMPLES_H
#define HARNESS_MEASURE_SAMPLES_H

#include "harness/measure/case.h"

struct contender {
    struct bound_case *bound;
    struct result_case *result;
};

/* Gives each result its repetitions and its last check. All the samples last about `min_time`
 * seconds, so that other programs disturb every case alike. `counters` may be NULL. */
void sample_cases(const struct contender *contenders, size_t count, size_t repetitions,
                  double min_time, const struct counters *counters);

/* In place of that, to verify only: a few frames and the last check, as one repetition. */
void sample_briefly(const struct contender *contender);

/* The time that `auto` takes for the positions of each normalised rig, on the calling thread. */
bool sample_rigs(const struct rig *const *rigs, size_t count, double *ns_per_vertex,
                 struct error *error);

#endif
