/* Runs one group in a child process, again and again until no kernel brings the child down. */
#ifndef HARNESS_RUN_CHILD_H
#define HARNESS_RUN_CHILD_H

#include "harness/run/sweep.h"

/* The group's cases, with its datasets and placement as their context. A kernel that crashes or
 * hangs is skipped. `tick` is called about ten times a second. NULL on an interrupt, or if the
 * group cannot be run. */
struct results *child_run_group(const struct sweep *sweep, const struct group *group,
                                void (*tick)(void *context), void *context, struct error *error);

#endif
