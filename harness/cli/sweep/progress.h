/* Progress on stderr: one line that updates on a terminal, and else a line per group. */
#ifndef HARNESS_CLI_SWEEP_PROGRESS_H
#define HARNESS_CLI_SWEEP_PROGRESS_H

#include "harness/run/sweep.h"

/* Starts zeroed, but for the first two. */
struct progress {
    size_t steps;
    double estimated; /* seconds for all of them */
    size_t started;
    double estimated_done, really_taken;
    const struct step *step;
    double step_start, last_shown;
};

void progress_begin(struct progress *progress, const struct step *step);
void progress_tick(void *context); /* takes the struct */
void progress_end(struct progress *progress);

#endif
