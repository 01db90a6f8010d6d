#ifndef HARNESS_RUN_CONTEXT_H
#define HARNESS_RUN_CONTEXT_H

#include "harness/platform/topology.h"
#include "harness/results/results.h"

/* Results without cases, whose context describes this machine and this build. A NULL label is the
 * CPU's model. */
struct results *results_of_this_machine(const struct topology *topology, const char *label);

#endif
