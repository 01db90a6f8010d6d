/* Compiles a plugin's source once. */
#ifndef HARNESS_PLUGIN_COMPILE_H
#define HARNESS_PLUGIN_COMPILE_H

#include <glib.h>

#include "support/error.h"

struct compilation {
    const char *source, *compiler;
    const char *flags; /* words between spaces, of which those in quotes stay whole */
    const char *variant;
};

bool is_cpp_source(const char *path);

/* Returns the path of the shared object, or NULL. Adds each file that went into it to `inputs`,
 * but for the system's headers. */
const char *compile_plugin(const struct compilation *compilation, GChecksum *inputs,
                           struct error *error);

#endif
