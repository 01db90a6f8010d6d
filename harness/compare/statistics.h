/* The statistics of a live comparison. docs/regression-method.md gives the reasons. */
#ifndef HARNESS_COMPARE_STATISTICS_H
#define HARNESS_COMPARE_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

struct interval {
    double centre, low, high;
};

/* From the logs of ratios to changes in percent. */
struct interval interval_percent(struct interval log_ratio);

/* The median of independent values, and an interval that may be looked at after every new one: the
 * chance that it ever leaves out the true median is at most `error_rate`, whatever their
 * distribution. It is infinite while the values are too few. Sorts them. */
struct interval median_interval(double *values, size_t count, double error_rate);

struct values {
    double *at;
    size_t count;
};

/* The same for the mean, of values that are roughly normal or have symmetric heavy tails. */
struct interval mean_interval(struct values values, double error_rate);

/* The log ratio of two mean costs, from its `steady` part in every round and its `rare` part in
 * each long one: what the slow calls add, and interrupts with them. Once that is shown to matter,
 * the parts are added. Until then it only widens the interval, by as much as it may be. */
struct interval change_interval(struct values steady, struct values rare, double error_rate);

/* How many rounds change_interval needs to be finite. */
size_t change_interval_least_count(double error_rate);

/* The mean, without the pairs that are so far from the rest that something disturbed them. Sorts.
 */
double undisturbed_mean(double *log_ratios, size_t count, double sample_seconds);

#endif
