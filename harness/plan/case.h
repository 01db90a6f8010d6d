/* A case is a kernel doing a job. */
#ifndef HARNESS_PLAN_CASE_H
#define HARNESS_PLAN_CASE_H

#include "harness/plan/axes.h"

/* What tells one case from another. The strings are interned. */
struct case_keys {
    const char *name;  /* the same in every run of this case, and unique in a file */
    const char *group; /* shared by the cases that differ only in kernel and threads */
    const char *kernel;
    const char *method; /* "linear" or "dual-quaternion": never rank one against the other */
    const char *dataset;
    size_t vertices; /* of one instance; a scene's is the sum over its datasets */
    struct job job;
    size_t threads_requested;
    size_t workers;
};

/* What became of a case. Results spell these as status_names does. */
enum status {
    STATUS_MEASURED,
    STATUS_DECLINED,
    STATUS_WRONG,
    STATUS_CRASHED,
    STATUS_HUNG,
    STATUS_FAILED, /* memory ran out, or the plugin could not be loaded */
    STATUS_ABSENT  /* on one side of a comparison; never in a result file */
};

/* Wrong, crashed or hung: the kernel's fault. */
static inline bool status_is_finding(enum status status)
{
    return status == STATUS_WRONG || status == STATUS_CRASHED || status == STATUS_HUNG;
}

/* The vertices that one frame skins. */
static inline double case_vertices(const struct case_keys *keys)
{
    return (double)keys->vertices * keys->job.instances;
}

/* The kernel that is `auto` on as many workers as pay off. Its threads are a ceiling. */
#define THREADED_KERNEL "threaded"

static inline bool case_chooses_workers(const struct case_keys *keys)
{
    return strcmp(keys->kernel, THREADED_KERNEL) == 0;
}

#endif
