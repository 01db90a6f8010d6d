/* Runs a compiler or another developer's tool: as a list of arguments, never through a shell. */
#ifndef SUPPORT_TOOL_H
#define SUPPORT_TOOL_H

#include <glib.h>

#include "support/error.h"

/* Fails unless the program can be found, naming the Debian package if that is not NULL. */
bool tool_find(const char *program, const char *package, struct error *error);

/* Fails unless it exits 0. `arguments` ends in NULL. `output` and `complaints` get its two streams,
 * for g_free, either way; where `complaints` is NULL, that stream goes to ours. The tool ends if
 * this process does. */
bool tool_run(const char *const *arguments, char **output, char **complaints, struct error *error);

#endif
