/* The VARIANT in a kernel's name NAME@VARIANT. */
#ifndef HARNESS_PLUGIN_LABELS_H
#define HARNESS_PLUGIN_LABELS_H

#include "harness/plugin/plugin.h"

/* What tells `plugin` from the rest of `rivals`, which holds it too: its file's name or a folder's,
 * its compiler and flags, or at last a number. Interned, and "" if nothing is needed. */
const char *plugin_label(const struct plugin *plugin, const GPtrArray *rivals);

#endif
