/* What every kernel of a group is asked to do. */
#ifndef HARNESS_PLAN_JOB_H
#define HARNESS_PLAN_JOB_H

#include "datasets/arrange.h"
#include "harness/plan/selection.h"
#include "harness/platform/topology.h"
#include "harness/results/results.h"
#include "harness/verify/outputs.h"

/* In one plan. */
#define MOST_GROUPS 100000

enum cache_state { CACHE_WARM, CACHE_COLD };

struct job {
    const char *name; /* interned: the settings that are not defaults, as "/outputs:normals" */
    skinlab_outputs outputs;
    enum layout layout;
    skinlab_normal_rule normals;
    enum vertex_order order;
    size_t max_influences; /* 0 for all */
    size_t instances;
    enum pin_policy pin;
    enum cache_state cache;
    skinlab_isa max_isa;
};

/* The product of the sweep's lists, as an array of struct job. */
GArray *sweep_jobs(const struct selection *sweep, struct error *error);

/* Sets the keys that the job decides. */
void job_to_keys(const struct job *job, struct case_keys *keys);

#endif
