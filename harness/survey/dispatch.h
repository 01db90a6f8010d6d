/* Hands the shards that are not done to this machine, to Slurm or to GNU Parallel. */
#ifndef HARNESS_SURVEY_DISPATCH_H
#define HARNESS_SURVEY_DISPATCH_H

#include "harness/survey/survey.h"

/* Whether the hosts suit the scheduler, and it is installed. */
bool dispatch_check(const struct survey *survey, struct error *error);

struct dispatch_listener {
    void (*progress)(size_t done, size_t total); /* of shards, when it changes */
    warning_sink *warn;
};

/* Returns once each shard has had one try, or after an interrupt. A failed shard is no failure of
 * this: survey_scan finds it. */
bool dispatch_run(const struct survey *survey, struct dispatch_listener listener,
                  struct error *error);

#endif
