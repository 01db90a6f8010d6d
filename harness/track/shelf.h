/* The builds of a run of `skinlab track`: each commit is built when first asked for, and once. */
#ifndef HARNESS_TRACK_SHELF_H
#define HARNESS_TRACK_SHELF_H

#include "harness/plan/catalogue.h"
#include "harness/track/build.h"

/* Strings are interned. */
struct built {
    struct catalogue *library; /* or NULL, and then */
    const char *reason;
    const char *digest; /* of its shared libraries */
};

struct shelf {
    struct recipe recipe;
    const struct plan *plan; /* for loading a library */
    char *folder;
    int lock;
    GHashTable *builds; /* struct built, by hash */
};

/* Takes a folder below `parent` that depends on the recipe and `key`, so that the same command
 * finds its builds again. Waits while another run has it. Set the recipe and the plan first. */
bool shelf_open(struct shelf *shelf, const char *parent, const char *key, struct error *error);
void shelf_close(struct shelf *shelf, bool keep_builds);

/* NULL if the fault is not the commit's, or on an interrupt. */
const struct built *shelf_take(struct shelf *shelf, const char *hash, struct error *error);

#endif
