/* A result file holds no absolute path or user name, and yet says where its datasets and plugins
 * were. Such a path is recorded as "@KEY/BASE_NAME", where KEY names a symbolic link to it in the
 * user's cache folder. */
#ifndef HARNESS_PLAN_PATHS_H
#define HARNESS_PLAN_PATHS_H

#include "harness/plan/plan.h"

/* The plan as context.skinlab.selection holds it. */
cJSON *plan_record(const struct plan *plan);

/* The plan that a result file holds, changed by the flags of `selection`. Its --dataset and
 * --plugin are taken out of it: they say where the recorded paths with their base names are now.
 * Fails on a path that cannot be found, and on a place that stands for none. */
struct plan *plan_recall(const cJSON *record, struct selection *selection, struct error *error);

#endif
