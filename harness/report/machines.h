/* Sorts result files into machines, and each machine's into runs. Strings are interned. */
#ifndef HARNESS_REPORT_MACHINES_H
#define HARNESS_REPORT_MACHINES_H

#include "harness/results/results.h"

/* A file; or several from one build whose groups do not overlap, as the shards of a sweep. */
struct run {
    struct results *results;
    GPtrArray *files; /* base names */
};

struct machine {
    const char *name; /* unique in the report */
    const char *label;
    GPtrArray *runs;               /* the oldest first; several only if their builds differ */
    const struct results *results; /* of the latest run */
    GPtrArray *contests;           /* of those results */
};

/* An array that owns its machines, in the order of their first files; or NULL. `first` is
 * what the first file holds, which a pipe gives only once. */
GPtrArray *machines_read(char *const *paths, const cJSON *first, struct error *error);

/* The item at a dotted path below context.skinlab; "" or NaN if it is absent. */
const char *info_text(const struct results *results, const char *path);
double info_number(const struct results *results, const char *path);

/* False if a kernel of one name is from different builds of a plugin. */
bool same_plugins(const struct results *a, const struct results *b);

/* The hash of the case's dataset; of a scene, those of all the file's datasets that it names. */
const char *dataset_hash(const struct results *results, const struct result_case *result);

#endif
