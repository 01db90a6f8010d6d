/* What the times of cases allow a table or a report to say. */
#ifndef HARNESS_RESULTS_TIMING_H
#define HARNESS_RESULTS_TIMING_H

#include "harness/results/results.h"

/* Differences under these are never called real: identical code differs by a percent or two from
 * where it lies in memory, and a machine drifts by more between one group and the next. */
#define INTERLEAVED_FLOOR 0.02
#define SEPARATE_FLOOR 0.10

/* A rank test needs this many repetitions; with fewer, only a gap of this ratio counts. */
#define FEWEST_REPETITIONS 4
#define UNTESTED_GAP 1.5

/* How many times as fast as `baseline`, per vertex. */
double timing_speedup(const struct result_case *result, const struct result_case *baseline);

/* The share of its time for which it had no CPU, if that is enough to spoil the time; or else 0. */
double timing_lost_share(const struct result_case *result);

/* Whether one of them lost so much more time to other programs that their ratio means nothing. */
bool timing_disturbed(const struct result_case *a, const struct result_case *b);

/* Whether `result` is faster per vertex by more than `floor`, beyond doubt from its noise: by the
 * wall clock and by CPU time, and with neither disturbed. */
bool timing_beats(const struct result_case *result, const struct result_case *other, double floor);
/* For a ranking, which states no ratio: also where disturbed cases are far apart by both clocks. */
bool timing_is_ahead(const struct result_case *result, const struct result_case *other);
/* Whether neither beats the other. */
bool timing_ties(const struct result_case *a, const struct result_case *b, double floor);

/* The distance between the quartiles, over the median. */
double timing_spread(const struct result_case *result);

/* The geometric mean of some cases of one kernel, as a case of one vertex. */
struct result_case *timing_mean(const GPtrArray *cases);

/* For g_ptr_array_sort: the fastest first. */
int timing_compare(const void *a, const void *b);

#endif
