/* Compares every case of a plan by running it. */
#ifndef HARNESS_COMPARE_LIVE_H
#define HARNESS_COMPARE_LIVE_H

#include "harness/compare/pairing.h"

struct live {
    const struct plan *plan;
    const struct pairing *pairing;
    const struct topology *topology;
    warning_sink *warn;
    /* Called before each case, of which `done` are finished. May be NULL. */
    void (*progress)(const char *name, size_t done, size_t total);
};

/* For before anything runs, so that a bad or oversized dataset loses no finished case. */
bool live_check_groups(const GPtrArray *groups, const struct plan *plan, struct error *error);

/* Adds the plan's cases to `comparison`, which gives the rules. An interrupt
 * leaves it partial, and is no failure. */
bool live_compare(const struct live *live, struct comparison *comparison, struct error *error);

#endif
