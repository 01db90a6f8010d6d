/* A plan, made ready to run on this machine: its groups, with their cases and estimates. */
#ifndef HARNESS_RUN_SWEEP_H
#define HARNESS_RUN_SWEEP_H

#include "harness/results/results.h"
#include "harness/run/estimate.h"

struct sweep {
    /* Set by the caller, who keeps the plan. */
    const struct plan *plan;
    bool verify_only;
    size_t memory;        /* a ceiling in bytes; 0 for the default budget */
    size_t shard, shards; /* takes the groups whose index % shards == shard; 0 shards for all */
    warning_sink *warn;   /* gets each warning once */

    /* Set by sweep_open. */
    struct topology *topology;
    struct catalogue *catalogue;
    GPtrArray *groups;
    size_t memory_limit;
    GHashTable *hangs; /* from a kernel's name to the group where it hung */
    GHashTable *warned;
};

/* Finds whatever can be wrong before anything runs: a bad value, dataset or plugin, or a group that
 * does not fit in memory. Close the sweep either way; closing a zeroed one does nothing. */
bool sweep_open(struct sweep *sweep, struct error *error);
void sweep_close(struct sweep *sweep);

/* Passes on a warning, unless it has been given before. */
void sweep_warn(const struct sweep *sweep, const char *text);

/* Warns of each rig that `skinlab rig check` would find a fault in. */
void sweep_check_rigs(const struct sweep *sweep);

/* Loads each dataset of the sweep, and fails if `earlier` gives it another hash. */
bool sweep_check_datasets(const struct sweep *sweep, const struct results *earlier,
                          struct error *error);

#endif
