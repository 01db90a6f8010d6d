/* The rest of a frame, as skinning feels it: other work that fills the caches with its own data. */
#ifndef HARNESS_BUDGET_TRAFFIC_H
#define HARNESS_BUDGET_TRAFFIC_H

#include "harness/verify/pages.h"
#include "support/pool.h"

struct traffic {
    struct pages pages; /* for the caller to free */
    struct pool *pool;
    size_t workers;
    size_t share_lines; /* of each worker's part of the pages */
    size_t frame_lines; /* that each must touch between two frames */
    size_t timed_lines;
};

/* Makes traffic of so many bytes, which may be 0, on the pool's first workers. A stretch of it that
 * lasts about `seconds` will be timed. */
bool traffic_create(struct traffic *traffic, size_t bytes, struct pool *pool, size_t workers,
                    double seconds, struct error *error);

/* Reads and writes every cache line. Returns the seconds that the timed stretch took: its work is
 * always the same, so all that varies in them is the machine's noise. */
double traffic_run(const struct traffic *traffic);

#endif
