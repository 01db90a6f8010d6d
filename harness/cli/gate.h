/* What `compare` and `track` share. */
#ifndef HARNESS_CLI_GATE_H
#define HARNESS_CLI_GATE_H

#include "harness/compare/comparison.h"
#include "harness/plan/plan.h"

#define DEFAULT_THRESHOLD 1
#define DEFAULT_BUDGET 30

/* As cli_number, with or without a percent sign. */
double gate_percent(const char *flag, char *text, double fallback);

/* From now on Ctrl-C is caught. */
struct plan *gate_plan(struct selection *selection, struct error *error);

/* On a terminal, one line that is rewritten; with `done` at `total` it is erased. */
void gate_progress(const char *what, size_t done, size_t total);

int gate_exit_code(enum outcome outcome);

#endif
