/* A round is one fresh process that binds both sides of a case, checks them and times them. */
#ifndef HARNESS_COMPARE_ROUND_H
#define HARNESS_COMPARE_ROUND_H

#include "harness/compare/sampling.h"

struct round {
    struct job_data *data; /* loaded, and not started */
    const struct topology *topology;
    const struct planned_case *sides; /* of a struct pair */
    double timeout;                   /* seconds, for loading a plugin */
    size_t arena_capacity;
    size_t number; /* from 0. The first verifies both sides before timing them. */
    size_t calls;  /* that each side makes in a long round; 0 for a short one */
};

struct round_result {
    struct side_status sides[SIDES];
    size_t workers;
    /* If both sides were measured: */
    struct timing timing;
    double bind_ns[SIDES], bound_bytes[SIDES];
    /* What binding took without the allocator, the harness's share included; NaN in round 0. */
    double own_bytes[SIDES];
};

/* A kernel's fault is a status. This fails if the harness does, or on an interrupt. */
bool round_run(const struct round *round, struct round_result *result, struct error *error);

#endif
