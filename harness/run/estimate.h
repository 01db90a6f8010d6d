/* What a group will take, worked out without building its meshes. */
#ifndef HARNESS_RUN_ESTIMATE_H
#define HARNESS_RUN_ESTIMATE_H

#include "harness/plan/group.h"

struct estimate {
    size_t vertices; /* exact, of one instance */
    double bytes;    /* with as few kernels in memory as can be */
    double seconds;
};

/* `known` remembers datasets between calls: a table from strings to values, both for g_free. Files
 * are read, so a bad one is found here. */
bool estimate_group(const struct group *group, const struct plan *plan, size_t cases,
                    bool verify_only, GHashTable *known, struct estimate *estimate,
                    struct error *error);

#endif
