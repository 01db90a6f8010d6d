/* Runs the groups of a plan, each in a child process. */
#ifndef HARNESS_RUN_SWEEP_H
#define HARNESS_RUN_SWEEP_H

#include "harness/results/results.h"
#include "harness/run/estimate.h"
#include "support/watchdog.h"

/* A group that is ready to run. */
struct step {
    const struct group *group;
    GArray *cases; /* of struct planned_case */
    struct estimate estimate;
};

struct sweep {
    /* Set by the caller, who keeps the plan. */
    const struct plan *plan;
    bool verify_only;
    size_t memory;        /* a ceiling in bytes; 0 for the default budget */
    size_t shard, shards; /* takes the groups whose index % shards == shard; 0 shards for all */
    warning_sink *warn;   /* gets each warning once */
    void (*tick)(void *context); /* while a child runs; may be NULL */
    void *tick_context;

    /* Set by sweep_open. */
    struct topology *topology;
    struct catalogue *catalogue;
    GPtrArray *groups;
    GArray *steps; /* of struct step */
    size_t memory_limit;
    GHashTable *hangs; /* from a kernel's name to the group where it hung */
    GHashTable *warned;
};

/* Finds whatever can be wrong before anything runs: a bad value, dataset or plugin, or a group that
 * does not fit in memory. Close the sweep either way. */
bool sweep_open(struct sweep *sweep, struct error *error);
void sweep_close(struct sweep *sweep);

/* Passes on a warning, unless it has been given before. */
void sweep_warn(const struct sweep *sweep, const char *text);

/* Loads each dataset of the sweep, and fails if `earlier` gives it another hash. */
bool sweep_check_datasets(const struct sweep *sweep, const struct results *earlier,
                          struct error *error);

/* The group's cases, with its datasets and placement as their context. A kernel that crashes or
 * hangs is skipped, and the rest run again. NULL on an interrupt, or if the group cannot be run. */
struct results *sweep_run(const struct sweep *sweep, const struct step *step, struct error *error);

#endif
