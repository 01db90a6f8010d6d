/* A result file holds no absolute path or user name, and yet says where its datasets and plugins
 * were. Such a path is recorded as "@KEY/BASE_NAME", where KEY names a symbolic link to it in the
 * user's cache folder. */
#ifndef HARNESS_PLAN_PATHS_H
#define HARNESS_PLAN_PATHS_H

#include "harness/plan/plan.h"

/* The plan as context.skinlab.selection holds it. */
cJSON *plan_record(const struct plan *plan);

/* The plan that a result file holds. `places` ends in NULL: a recorded path is replaced by one of
 * them that has its base name. Fails on a path that cannot be found, and on a place that
 * stands for none. */
struct plan *plan_recall(const cJSON *record, const char *const *places, struct error *error);

#endif
