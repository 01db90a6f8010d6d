/* Finds the largest crowd that fits, in few trials, since each takes seconds. */
#ifndef HARNESS_BUDGET_SEARCH_H
#define HARNESS_BUDGET_SEARCH_H

#include "harness/budget/trial.h"

/* A trial has 0 instances where there is none. */
struct answer {
    struct trial fits;  /* the largest crowd that did */
    struct trial fails; /* the smallest that did not */
    bool noise_limited; /* the machine's noise, more than the kernel, keeps the crowd this small */
    size_t quiet_instances; /* about how many would fit without noise */
};

/* As trial_run. */
typedef bool trial_runner(void *context, const struct question *question, size_t instances,
                          struct trial *trial, struct error *error);

/* Tries no more than `most` instances. */
bool search_crowd(const struct question *question, size_t most, trial_runner *run, void *context,
                  struct answer *answer, struct error *error);

#endif
