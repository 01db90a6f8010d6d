/* The arithmetic from measured peaks to the least time of some work; docs/limits.md explains it. */
#ifndef HARNESS_PLATFORM_ROOFLINE_H
#define HARNESS_PLATFORM_ROOFLINE_H

#include "harness/platform/peaks.h"

/* One iteration, summed over its workers. */
struct work {
    double bytes_read;
    double bytes_written;
    double flops;
    double working_set; /* the distinct bytes among those read and written */
    bool cold;          /* all of them start outside the caches */
    size_t workers;
    enum pin_policy policy;
    skinlab_isa isa; /* the widest vectors that it may use */
};

/* A cache level, or memory. */
struct level {
    size_t cache_level; /* 0 for memory */
    double capacity;
    double above;            /* the capacity of all faster levels; 0 for the first */
    double probe;            /* the size of the buffer that it is measured with */
    double bandwidth[MIXES]; /* bytes per nanosecond; zeros until measured */
};

/* Whether any of the work's bytes must come from this level or a slower one. */
bool roofline_reaches(const struct level *level, const struct work *work);

/* The least nanoseconds for those bytes. */
double roofline_level_ns(const struct level *level, const struct work *work);

#endif
