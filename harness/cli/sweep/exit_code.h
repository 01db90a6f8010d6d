#ifndef HARNESS_CLI_SWEEP_EXIT_CODE_H
#define HARNESS_CLI_SWEEP_EXIT_CODE_H

#include "harness/run/run.h"

/* Of `run` or `verify`, after saying on stderr what was wrong. `stopped` is the reason why the run
 * did not finish, or NULL. */
int run_exit_code(const struct run *run, const struct error *stopped);

#endif
