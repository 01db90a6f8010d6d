/* What `compare` and `track` share. */
#ifndef HARNESS_CLI_GATE_H
#define HARNESS_CLI_GATE_H

#include "harness/compare/comparison.h"
#include "harness/plan/plan.h"

struct rule_flags {
    char *threshold, *bind_threshold, *bytes_threshold, *precision, *budget;
};

/* Entries for a list of flags. */
/* clang-format off */
#define RULE_FLAGS(given) \
    {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &(given).threshold, \
     "The change that matters; by default 1", "PERCENT"}, \
    {"bind-threshold", 0, 0, G_OPTION_ARG_FILENAME, &(given).bind_threshold, \
     "The growth of bind's time that fails; by default 50", "PERCENT"}, \
    {"bytes-threshold", 0, 0, G_OPTION_ARG_FILENAME, &(given).bytes_threshold, \
     "The growth of the bound mesh that fails; by default 25", "PERCENT"}, \
    {"precision", 0, 0, G_OPTION_ARG_FILENAME, &(given).precision, \
     "Go on until each interval is no wider than this", "PERCENT"}, \
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &(given).budget, \
     "The most time for one case; by default 30", "SECONDS"}

#define RECIPE_FLAGS(command, artifact) \
    {"build", 0, 0, G_OPTION_ARG_FILENAME, &(command), \
     "A shell command that builds a plugin instead, run at the top of each commit", "CMD"}, \
    {"artifact", 0, 0, G_OPTION_ARG_FILENAME, &(artifact), \
     "The plugin that it leaves, from there", "PATH"}
/* clang-format on */

struct rules gate_rules(const struct rule_flags *given);

/* As cli_number, with or without a percent sign. */
double gate_percent(const char *flag, char *text, double fallback);

/* From now on Ctrl-C is caught. */
struct plan *gate_plan(struct selection *selection, struct error *error);

/* On a terminal, one line that is rewritten; with `done` at `total` it is erased. A log gets a line
 * every few seconds. */
void gate_progress(const char *what, size_t done, size_t total);

int gate_exit_code(enum outcome outcome);

#endif
