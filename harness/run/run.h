/* A whole run: chooses the plan, takes its groups one by one, and keeps the results. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "harness/platform/limits.h"
#include "harness/platform/noise.h"
#include "harness/run/result_file.h"
#include "harness/run/sweep.h"

struct progress {
    const char *group;
    guint number, count;
    bool begins;
    double seconds_left;
};

struct run {
    /* Set by the caller, with sweep.verify_only, sweep.memory and sweep.warn. */
    struct selection selection; /* freed by run_close */
    const char *output, *label, *repeat, *shard;
    bool resume, no_limits;
    /* As a group begins, and often while it runs; with NULL when it has ended. */
    void (*show_progress)(const struct progress *progress);
    /* For a group that has finished. May be NULL. */
    void (*show_group)(void *context, const struct results *group);
    void *context;

    /* Set by run_open. */
    struct plan *plan;
    struct sweep sweep;
    struct results *results;
    struct result_file file;
    struct limits *limits; /* or NULL */
    struct noise noise;    /* when the context was last brought up to date */
};

/* Fails on whatever can be found wrong before anything runs. Close the run either way. */
bool run_open(struct run *run, struct error *error);
void run_close(struct run *run);

/* Runs the groups that run->results lacks. Returns false, with the reason, if it stopped early: on
 * an interrupt, or on a group that cannot be run. */
bool run_groups(struct run *run, struct error *error);

/* Writes the results, if there is an output and anything to keep; *path is then the file. */
bool run_save(struct run *run, bool finished, const char **path, struct error *error);

#endif
