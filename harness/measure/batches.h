/* Verifies and times the cases of one group, in this process: run it under the watchdog. Where
 * their kernels do not fit in memory together, they are measured in several batches. */
#ifndef HARNESS_MEASURE_BATCHES_H
#define HARNESS_MEASURE_BATCHES_H

#include "harness/measure/samples.h"

struct group_request {
    const struct plan *plan;
    struct job_data *data; /* started */
    const GArray *cases;   /* of struct planned_case; the watchdog's suspects are indices in it */
    bool verify_only;
    size_t memory_budget; /* for one batch */
    size_t memory_limit;  /* one kernel beside the anchor may go up to this */
};

/* Fills in each entry of `results` that is NULL; there is one per case. */
void measure_group(const struct group_request *group, struct result_case **results);

#endif
