/* One case, in this process: bind, check, time, check again. It is the only way that anything is
 * timed. Any number of cases can share a job's data, and write the same outputs in turn. */
#ifndef HARNESS_MEASURE_CASE_H
#define HARNESS_MEASURE_CASE_H

#include "harness/measure/frames.h"
#include "harness/platform/counters.h"
#include "harness/results/results.h"

struct bound_case;

struct case_request {
    const struct planned_case *planned;
    int suspect;                  /* for the watchdog */
    size_t memory_limit;          /* on what the kernel may allocate; 0 for none */
    const skinlab_kernel *kernel; /* NULL: load the planned one */
    bool verified;                /* another process has made the checks before timing */
    skinlab_allocator allocator;  /* if set, for the bound meshes and the palettes */
};

/* Binds the kernel and verifies its output. Returns NULL unless it may be timed. Either way
 * *result is new, with its keys complete: it has the status and reason, or else the errors, one
 * sample of bind_ns, the choice, and the bytes and flops. STATUS_FAILED means that memory ran out.
 */
struct bound_case *case_bind(struct job_data *data, const struct case_request *request,
                             struct result_case **result);
/* Accepts NULL. */
void case_free(struct bound_case *bound);

/* The memory that it holds. */
size_t case_bytes(const struct bound_case *bound);

/* Makes bind_ns the median of several binds, if they are quick. */
void case_time_bind(struct bound_case *bound, struct result_case *result);

/* Before timing it after another case: moves its memory to its workers' NUMA nodes, and runs it
 * untimed until the caches hold what it needs. */
void case_warm_up(struct bound_case *bound);

struct sample {
    double seconds;
    double cpu_seconds; /* the part of them for which the first worker had its CPU */
};

/* Times that many frames, each in a pose that the kernel has never seen, and checks some of what
 * each one wrote. Making poses, checking, and evicting for a cold cache are not timed. */
struct sample case_time(struct bound_case *bound, size_t frames);

/* The same frames, counted: sets the cycles, instructions and misses of `result`. */
void case_count(struct bound_case *bound, size_t frames, const struct counters *counters,
                struct result_case *result);

/* For profilers. From now on each worker calls `watcher`, unless NULL, as it starts a step. */
void case_watch(struct bound_case *bound, step_watcher *watcher);

/* For profilers: runs that many frames and nothing else, neither timed nor checked. They go round
 * a few poses, which are the same whenever `first` is. */
void case_rehearse(struct bound_case *bound, uint64_t first, size_t count);

/* After timing: marks the result wrong if a timed frame was. With `again`, also if one more frame
 * is, which is checked in full. */
void case_finish(struct bound_case *bound, bool again, struct result_case *result);

#endif
