/* A plugin's file, made ready to load. Nothing here runs the plugin's code. */
#ifndef HARNESS_PLUGIN_PLUGIN_H
#define HARNESS_PLUGIN_PLUGIN_H

#include "harness/plugin/toolchains.h"
#include "support/json.h"

/* One shared object. Strings are interned, and "" where they are not known. Only the two paths may
 * name a folder, so the rest can go in a result file. */
struct plugin {
    const char *path;       /* as the user gave it */
    const char *library;    /* the same, or what a source was compiled to */
    const char *file;       /* the base name */
    const char *variant;    /* tells the builds of one source apart; "" for the only one */
    const char *hash;       /* SHA-256 of the file at `path` */
    const char *build_hash; /* of a source: also covers its own headers, compiler and flags */
    const char *compiler, *flags;
};

bool plugin_is_source(const char *path);

/* Appends to an array of struct plugin: a shared object as it is, or a source once for each
 * compiler and set of flags. What a compiler prints goes to stderr unchanged. One that is not
 * installed is only a warning, if another is. Builds last until the process ends. */
bool plugin_open(const char *path, struct toolchains toolchains, warning_sink *warn,
                 GArray *plugins, struct error *error);

/* With the keys that are known, and no path. */
cJSON *plugin_to_json(const struct plugin *plugin);

#endif
