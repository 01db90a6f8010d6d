/* Builds a commit of the repository around the current folder, and leaves that as it was. */
#ifndef HARNESS_TRACK_BUILD_H
#define HARNESS_TRACK_BUILD_H

#include <glib.h>

#include "support/error.h"

struct recipe {
    const char *command;  /* for bash, at the top of the commit */
    const char *artifact; /* the library that it leaves, from there */
};

/* Checks what the user gave. With neither, the recipe becomes libskinlab's. */
bool recipe_settle(struct recipe *recipe, struct error *error);

/* Both are interned. */
const char *short_digest(const char *text);
const char *recipe_digest(const struct recipe *recipe, const char *salt);

enum build_end {
    BUILD_DONE,
    BUILD_BROKEN, /* the commit's fault */
    BUILD_FAILED  /* git's, or the system's; or an interrupt */
};

/* Checks the commit out as `folder`, which must not exist, and builds it there. Only BUILD_DONE
 * leaves the folder. `log` gets what the command printed. */
enum build_end build_commit(const struct recipe *recipe, const char *hash, const char *folder,
                            GString *log, struct error *error);

#endif
