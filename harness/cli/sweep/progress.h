/* Progress on stderr: one line that updates on a terminal, and else a line per group. */
#ifndef HARNESS_CLI_SWEEP_PROGRESS_H
#define HARNESS_CLI_SWEEP_PROGRESS_H

#include "harness/run/run.h"

/* For run.show_progress. */
void progress_print(const struct progress *progress);

#endif
