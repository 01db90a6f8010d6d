/* One kernel bound to a stage: the thing that is verified and timed. Any number can share a stage,
 * and write the same outputs in turn. Every call here tells the watchdog whom to blame. */
#ifndef HARNESS_MEASURE_WORKLOAD_H
#define HARNESS_MEASURE_WORKLOAD_H

#include "harness/measure/stage.h"

struct workload;

struct workload_request {
    const struct planned_case *planned;
    int suspect;                  /* for the watchdog */
    size_t memory_limit;          /* on what the kernel may allocate; 0 for none */
    const skinlab_kernel *kernel; /* NULL: load the planned one */
    bool verified;                /* another process has checked this case */
    bool equal_shares;            /* split by vertices, and so in the same way every time */
    skinlab_allocator allocator;  /* if set, for the bound meshes and the palettes */
};

/* Binds the kernel and verifies its output. Returns NULL unless it may be timed. Either way
 * *result is a new case, with its keys complete: it has the status and reason, or else max_error,
 * one sample of bind_ns, the choice, and the bytes and flops. The status STATUS_FAILED means that
 * memory ran out. */
struct workload *workload_create(struct stage *stage, const struct workload_request *request,
                                 struct result_case **result);
/* Accepts NULL. */
void workload_free(struct workload *workload);

/* The memory that it holds. */
size_t workload_bytes(const struct workload *workload);

/* Makes bind_ns the median of several binds, if they are quick. */
void workload_time_bind(struct workload *workload, struct result_case *result);

/* Before timing it after another workload: moves its memory to its workers' NUMA nodes, and runs it
 * untimed until the caches hold what it needs. */
void workload_warm_up(struct workload *workload);

/* Runs that many iterations, each `pose` and `skin` of every instance, with the pose changing, and
 * returns the seconds that they took. With a cold cache, each follows an untimed eviction. */
double workload_time(struct workload *workload, size_t iterations);

/* After timing: marks the case wrong if the output no longer matches. */
void workload_verify_again(struct workload *workload, struct result_case *result);

/* A monotonic clock. */
#endif
