/* The kernels of one contest, as geometric means over the datasets that had the same contest. */
#ifndef HARNESS_REPORT_MEAN_H
#define HARNESS_REPORT_MEAN_H

#include "harness/results/results.h"

struct mean {
    GPtrArray *cases; /* owned, in the contest's order */
    guint count;      /* of datasets */
    const char *about, *brief;
    const char *left_out; /* the datasets that some kernel did not run, or NULL */
};

/* Real rigs are averaged. Generated ones are only with `generated`, since a mean over sizes says
 * little about any of them. `head` is one of the contests. */
struct mean mean_create(const GPtrArray *contests, const GPtrArray *head, bool generated);

/* For a table of means over several datasets. */
const char *mean_title(const struct mean *mean);

#endif
