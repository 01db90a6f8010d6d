/* The answer of `run`, on one screen. */
#ifndef HARNESS_CLI_SWEEP_SUMMARY_H
#define HARNESS_CLI_SWEEP_SUMMARY_H

#include "harness/cli/sweep/table.h"

/* What won, and whether to trust it. The results have at least one measured case. */
void summary_print_verdict(const struct results *results, const struct table_style *style);

/* Every group's ranking if they fit; else the main one, and a line for each of the others. Then the
 * kernels that declined. */
void summary_print_rankings(const struct results *results, const struct table_style *style);

#endif
