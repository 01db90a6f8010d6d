/* Counts what a kernel executes, through Valgrind. Only its `pose` and `skin` are counted, with any
 * separate pass, on one thread and in fixed poses. So the counts repeat, whatever the load. */
#ifndef HARNESS_COUNT_COUNT_H
#define HARNESS_COUNT_COUNT_H

#include "harness/count/callgrind.h"
#include "harness/plan/group.h"

struct counts {
    double per_vertex[EVENT_COUNT]; /* NaN if counting failed */
    GArray *places; /* of struct executed, with `times` per vertex; NULL if counting failed */
};

/* Takes a few seconds, in a new process. It checks nothing: verify the kernel first. Fails with the
 * reason, as when Valgrind is not installed or the kernel needs AVX-512. `counts` starts zeroed;
 * clear it either way.
 */
bool count_kernel(const struct plan *plan, const struct group *group,
                  const struct catalogue_entry *kernel, struct counts *counts,
                  struct error *reason);

/* Leaves it as a failure does. */
void counts_clear(struct counts *counts);
typedef struct counts Counts;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, counts_clear)

#endif
