/* Finds where a case's time goes, by interrupting it thousands of times. It needs no counters and
 * no privileges, and works with any instructions. */
#ifndef HARNESS_EXPLAIN_SAMPLER_H
#define HARNESS_EXPLAIN_SAMPLER_H

#include "harness/measure/case.h"

/* An instruction that was interrupted. */
struct hit {
    const char *object; /* the real path of its program or library, or ""; interned */
    uint64_t address;   /* in that file, as objdump shows it */
    double share;
};

/* Shares are of the first worker's time in the kernel. */
struct profile {
    double shares[STEP_COUNT];
    GArray *hits; /* of struct hit, each once, by object and then address */
};

/* In the child: takes about half a second, and returns a message for profile_from_json; or NULL. */
cJSON *sampler_run(struct bound_case *bound, double frame_seconds, struct error *error);

struct profile profile_from_json(const cJSON *json);

#endif
