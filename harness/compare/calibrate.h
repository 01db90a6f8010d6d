/* What a machine can resolve: the verdicts on libskinlab's kernels against the same with a known
 * amount of extra work. */
#ifndef HARNESS_COMPARE_CALIBRATE_H
#define HARNESS_COMPARE_CALIBRATE_H

#include <stdio.h>

#include "harness/compare/live.h"

#define CALIBRATION_TRUTHS 4

struct calibration_row {
    int extra_percent;
    double threshold;
    size_t cases, verdicts[VERDICT_COUNT];
    double total_change, total_seconds;
};

struct calibration {
    struct rules rules;
    struct calibration_row rows[CALIBRATION_TRUTHS];
};

/* With a `threshold` of NaN it is the default, and half of that for the least slowdown. */
struct calibration calibration_start(struct rules rules);

/* Runs the plan once for each truth. `live` needs no pairing. */
bool calibration_add_trial(struct calibration *calibration, struct live live, struct error *error);

void calibration_print(const struct calibration *calibration, FILE *stream);
cJSON *calibration_json(const struct calibration *calibration);

#endif
