/* The kernels that can be selected: built in, `threaded`, and those of plugins. A plugin's code
 * only ever runs in child processes, so one that crashes while loading harms nothing. */
#ifndef HARNESS_PLAN_CATALOGUE_H
#define HARNESS_PLAN_CATALOGUE_H

#include <fenv.h>
#include <glib.h>

#include "harness/plan/case.h"
#include "harness/plan/plan.h"
#include "harness/plugin/plugin.h"

/* Strings are interned. */
struct catalogue_entry {
    const char *name;     /* NAME@VARIANT where several builds or plugins have a kernel NAME */
    const char *own_name; /* as its descriptor has it */
    const char *description;
    uint32_t cpu_features;
    skinlab_method method;
    bool threaded;        /* `auto`, on as many workers as pay off */
    bool unfused;         /* `auto`, with packing and bounds left to the separate pass */
    femode_t float_mode;  /* as loading it left it: -Ofast turns on flush-to-zero */
    const char *plugin;   /* the shared object to load, or NULL for a built-in kernel */
    struct plugin origin; /* of that */
    size_t index;         /* in the list that skinlab_kernels returns */
    /* 0; or crashed or hung, where the entry stands for a plugin that did so on loading. It
     * then has the file's name, and the description says what happened. */
    enum status broken;
};

struct catalogue {
    GPtrArray *entries; /* of struct catalogue_entry */
};

/* The built-in kernels, and those of the plan's plugins unless it is NULL. Sources are compiled.
 * Fails on a file that is no plugin, an unknown ABI, a malformed descriptor, or a name that a
 * built-in kernel has. */
struct catalogue *catalogue_create(const struct plan *plan, warning_sink *warn,
                                   struct error *error);

/* The kernels of that one plugin, with the plan's compilers, flags and timeout. */
struct catalogue *catalogue_of_plugin(const char *path, const struct plan *plan, warning_sink *warn,
                                      struct error *error);
struct catalogue *catalogue_empty(void);
void catalogue_free(struct catalogue *catalogue);
typedef struct catalogue Catalogue;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

/* As results spell it; interned. */
const char *method_name(skinlab_method method);

/* Or NULL. */
const struct catalogue_entry *catalogue_find(const struct catalogue *catalogue, const char *name);

/* For context.skinlab.plugins: each build's hash, compiler, flags and kernels. */
cJSON *catalogue_plugins_json(const struct catalogue *catalogue);

/* Fails if a plugin is not as `recorded`, an earlier such list or NULL, has it. */
bool catalogue_check_plugins(const struct catalogue *catalogue, const cJSON *recorded,
                             struct error *error);

/* To hand an entry to another process of this program. It leaves out `origin`. */
cJSON *catalogue_entry_to_json(const struct catalogue_entry *entry);
struct catalogue_entry catalogue_entry_from_json(const cJSON *json);

/* Call this in a child: it loads the entry's plugin, with RTLD_LOCAL, and never unloads it. */
const skinlab_kernel *catalogue_load(const struct catalogue_entry *entry, struct error *error);

#endif
