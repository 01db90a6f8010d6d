/* The kernels that can be selected: built in, `threaded`, and those of plugins. A plugin's code
 * only ever runs in child processes, so one that crashes while loading harms nothing. */
#ifndef HARNESS_PLAN_CATALOGUE_H
#define HARNESS_PLAN_CATALOGUE_H

#include <fenv.h>
#include <glib.h>

#include "harness/plan/case.h"

/* Strings are interned. */
struct catalogue_entry {
    const char *name;
    const char *description;
    uint32_t cpu_features;
    skinlab_method method;
    bool threaded;       /* `auto`, on as many workers as pay off */
    bool unfused;        /* `auto`, with packing and bounds left to the separate pass */
    femode_t float_mode; /* as loading it left it: -Ofast turns on flush-to-zero */
    const char *plugin;  /* its path, or NULL for a built-in kernel */
    size_t index;        /* in the list that skinlab_kernels returns */
    /* 0; or crashed or hung, where the entry stands for a plugin that did so on loading. It
     * then has the file's name, and the description says what happened. */
    enum status broken;
};

struct catalogue {
    GPtrArray *entries; /* of struct catalogue_entry */
};

/* The built-in kernels if asked for, and those of `plugins`, which ends in NULL or is NULL. Fails
 * on a file that is no plugin, an unknown ABI, a malformed descriptor, or a name that is taken. */
struct catalogue *catalogue_create(bool built_in, const char *const *plugins, double timeout,
                                   struct error *error);
void catalogue_free(struct catalogue *catalogue);
typedef struct catalogue Catalogue;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

/* As results spell it; interned. */
const char *method_name(skinlab_method method);

/* Or NULL. */
const struct catalogue_entry *catalogue_find(const struct catalogue *catalogue, const char *name);

/* Call this in a child: it loads the entry's plugin, with RTLD_LOCAL, and never unloads it. */
const skinlab_kernel *catalogue_load(const struct catalogue_entry *entry, struct error *error);

#endif
