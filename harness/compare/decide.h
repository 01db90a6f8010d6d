/* Runs one case round after round, until it is decided or out of time. */
#ifndef HARNESS_COMPARE_DECIDE_H
#define HARNESS_COMPARE_DECIDE_H

#include "harness/compare/round.h"

/* When a case is done. For the last two, the precision is a share of NEW's time and not of BASE's.
 */
enum demand {
    DEMAND_BOTH,           /* it has a verdict and the precision */
    DEMAND_PRECISE_CHANGE, /* it is `same`, or has both */
    DEMAND_PRECISION
};

struct goal {
    struct rules rules;
    enum demand demand;
    double enough_seconds; /* after which the precision is no longer asked for */
    double error_rate;
    size_t long_rounds; /* that a case needs to pass; with 0, rare calls are not looked for */
};

/* What `skinlab compare` asks. */
struct goal goal_of(struct rules rules, double error_rate);

/* Of `round`, set the data, the topology, the sides and the timeout. Fails if the harness does, or
 * on an interrupt. */
bool decide_case(struct round round, const struct goal *goal, struct compared_case *compared,
                 struct error *error);

#endif
