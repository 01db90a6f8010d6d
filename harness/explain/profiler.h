/* Runs a kernel's frames and nothing else, for a profiler of the user's choice. */
#ifndef HARNESS_EXPLAIN_PROFILER_H
#define HARNESS_EXPLAIN_PROFILER_H

#include "harness/run/single.h"

struct profiling {
    double seconds;
    /* NULL, or a command that ends in NULL. It is started once the kernel is verified, with the id
     * of the looping process as its last argument, and gets SIGINT when the loop ends. */
    char **profiler;
    void (*started)(int process); /* told of that process as the loop starts */
};

/* Of the single's one case. Sets how many frames ran. */
bool profiler_loop(struct single *single, const struct profiling *profiling, size_t *frames,
                   struct error *error);

#endif
