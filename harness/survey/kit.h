/* A survey's kit/ is all that a host needs: the plan, its datasets and plugins, and this program
 * with its loader and libraries. Being a copy, it also keeps later shards like the first. */
#ifndef HARNESS_SURVEY_KIT_H
#define HARNESS_SURVEY_KIT_H

#include "harness/plan/plan.h"
#include "harness/survey/survey.h"

/* Points the plan's paths at their places in a kit, which are named by their contents. Returns what
 * to copy there, as a table from each file's place to its source. */
GHashTable *kit_gather(struct plan *plan, struct error *error);

bool kit_exists(const struct survey *survey);

bool kit_write(const struct survey *survey, GHashTable *inputs, struct error *error);

#endif
