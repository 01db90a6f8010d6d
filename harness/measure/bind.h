/* A kernel, bound to every mesh of a job. */
#ifndef HARNESS_MEASURE_BIND_H
#define HARNESS_MEASURE_BIND_H

#include "harness/measure/frames.h"
#include "harness/measure/ledger.h"
#include "harness/results/results.h"

/* The caller sets `frames` and `kernel`, and opens the ledger as options.allocator. */
struct bind {
    struct frames *frames; /* gets the bound meshes, and the separate pass */
    const skinlab_kernel *kernel;
    skinlab_options options; /* the part of the job that the kernel does itself */
    struct ledger ledger;
    size_t bytes; /* that the bound meshes say they hold */
};

/* Binds the kernel as one with those capabilities, and sets one sample of bind_ns. If it fails,
 * `result` has the status and the reason. Release the meshes either way. */
bool bind_job(struct bind *bind, uint32_t capabilities, struct result_case *result);
void bind_release(struct bind *bind);

/* Sets what one frame must read, write and compute, and what the kernel chose. */
void bind_account(const struct bind *bind, struct result_case *result);

/* Makes bind_ns the median of several binds, if they are quick. */
void bind_time(struct bind *bind, struct result_case *result);

#endif
