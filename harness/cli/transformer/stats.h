/* The time of each stage, and the file that reports them. */
#ifndef HARNESS_CLI_TRANSFORMER_STATS_H
#define HARNESS_CLI_TRANSFORMER_STATS_H

#include "support/error.h"

#include <stddef.h>

enum stage {
    STAGE_READ_MESH,
    STAGE_READ_WEIGHTS,
    STAGE_READ_INVERSE_BINDS,
    STAGE_READ_POSE,
    STAGE_SKIN,
    STAGE_WRITE_MESH,
    STAGE_COUNT
};

/* In seconds. */
struct stats {
    double start;
    enum stage finished;        /* the stages before this one */
    double stages[STAGE_COUNT]; /* STAGE_SKIN has `runs` in place of its entry */
    double *runs;               /* from malloc */
    size_t run_count;
};

/* With the total up to now. Sorts the runs. */
bool stats_write(const char *path, const struct stats *stats, struct error *error);

#endif
