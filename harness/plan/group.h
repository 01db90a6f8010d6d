/* A plan, expanded. A group is one job on one dataset; its cases differ in kernel and threads, and
 * are measured interleaved. */
#ifndef HARNESS_PLAN_GROUP_H
#define HARNESS_PLAN_GROUP_H

#include "harness/plan/case.h"
#include "harness/plan/catalogue.h"
#include "harness/plan/plan.h"

struct source {
    const char *spec; /* for dataset_load; interned, like the next */
    const char *name;
    char *const *clips; /* the plan's, for dataset_options */
};

struct group {
    const char *name;    /* interned, like the next */
    const char *dataset; /* the canonical spec or base name; for a scene, "scene:a+b" */
    GArray *sources;     /* of struct source: one, or a scene's several */
    struct job job;
    GPtrArray *sweeps; /* the plan's sweeps that ask for this group */

    /* For whoever runs it to fill in. */
    GArray *cases;   /* from group_cases */
    size_t vertices; /* of one instance */
    double seconds;  /* that it may take */
};

/* Accepts NULL. */
void group_free(struct group *group);

/* The groups, each once, in an order that depends on the plan alone. Checks every value and that
 * every path exists, but loads nothing. The plan must outlive them. */
GPtrArray *plan_groups(const struct plan *plan, struct error *error);

struct planned_case {
    const struct catalogue_entry *kernel;
    struct case_keys keys; /* with `vertices` 0 and `workers` the most that it may take */
};

/* An array of struct planned_case. Fails, with the valid names, on a pattern that matches no
 * kernel. A kernel that this CPU cannot run is still listed: binding declines it. */
GArray *group_cases(const struct group *group, const struct catalogue *catalogue,
                    const struct topology *topology, struct error *error);

#endif
