/* The compilers and flags that a plugin's source is built with. */
#ifndef HARNESS_PLUGIN_TOOLCHAINS_H
#define HARNESS_PLUGIN_TOOLCHAINS_H

#include "support/error.h"

/* From --cc and --cflags. Each list ends in NULL, or is NULL for the default. */
struct toolchains {
    char **compilers;
    char **flag_sets;
};

/* The words between spaces, for g_strfreev; or NULL. Quotes keep words whole, and nothing is ever
 * expanded. */
char **split_flags(const char *flags, struct error *error);

/* Replaces, by what `map` returns from g_malloc: a compiler that is given as a path, the folder of
 * each -I and -L, and each word that is an absolute path. */
void toolchains_map_paths(struct toolchains toolchains,
                          char *(*map)(const char *path, void *context), void *context);

/* These are interned. The first has ".../NAME" for each path. The second is as
 * "gcc-O3-march=native", and leaves out an argument that is NULL. */
const char *without_folders(const char *flags);
const char *variant_label(const char *compiler, const char *flags);

/* `text` with a dash for whatever would break a list of kernels, a glob or the name of a case. */
const char *plain_label(const char *text);

#endif
