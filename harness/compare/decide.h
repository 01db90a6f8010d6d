/* Runs one case round after round, until it is decided or out of time. */
#ifndef HARNESS_COMPARE_DECIDE_H
#define HARNESS_COMPARE_DECIDE_H

#include "harness/compare/round.h"

/* A long round has each side make at least and at most this many calls, as the budget allows. */
#define LEAST_CALLS 1000
#define MOST_CALLS 5000

struct goal {
    struct rules rules;
    double error_rate;
    size_t long_rounds, most_calls; /* no case passes without that many long rounds */
    double enough_seconds;          /* after which any finite interval will do */
};

/* What `skinlab compare` asks. */
struct goal goal_of(struct rules rules, double error_rate);

/* Of `round`, set the data, the topology, the sides and the timeout. Fails if the harness does, or
 * on an interrupt. */
bool decide_case(struct round round, const struct goal *goal, struct compared_case *compared,
                 struct error *error);

#endif
