/* llvm-mca's model of a loop on this CPU. It takes every load to hit, and every jump within the
 * loop to fall through. */
#ifndef HARNESS_EXPLAIN_MCA_H
#define HARNESS_EXPLAIN_MCA_H

#include "harness/explain/hot_loop.h"

struct mca {
    double cycles;       /* per pass through the loop; 0 where there is no model */
    double least_cycles; /* the same, if no instruction waited for another's result */
    /* The shares of cycles in which instructions waited for a unit, and for each other. */
    double unit_waits, result_waits;
    const char *busiest_unit; /* interned; "" if none holds the loop up */
};

/* Of the loop's core, which is not empty. */
bool mca_run(const struct hot_loop *loop, struct mca *mca, struct error *reason);

#endif
