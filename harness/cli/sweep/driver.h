/* What `run` and `verify` share: the loop over a sweep's groups, and the exit code. */
#ifndef HARNESS_CLI_SWEEP_DRIVER_H
#define HARNESS_CLI_SWEEP_DRIVER_H

#include "harness/run/sweep.h"

/* For a group that has finished. `show` gets its results before they join the rest; `keep` is
 * called once they have, and may be NULL. */
struct group_handlers {
    void (*show)(void *context, const struct step *step, struct results *group);
    void (*keep)(void *context);
    void *context;
};

/* Runs the groups that `results` does not have yet, and adds them. Returns false, with the reason,
 * if it stopped early: on an interrupt, or on a group that cannot be run. */
bool drive_sweep(struct sweep *sweep, struct results *results,
                 const struct group_handlers *handlers, struct error *error);

/* The exit code, after saying on stderr what was wrong. `stopped` is the reason why the sweep did
 * not finish, or NULL. */
int judge_sweep(const struct sweep *sweep, const struct results *results,
                const struct error *stopped);

#endif
