/* The repository around the current folder. */
#ifndef HARNESS_TRACK_GIT_H
#define HARNESS_TRACK_GIT_H

#include "harness/track/history.h"

/* What git printed, for g_free; or NULL, with its complaint. The arguments end in NULL. */
G_GNUC_NULL_TERMINATED char *git_run(struct error *error, ...);

/* The full hash, interned; or NULL. */
const char *git_resolve(const char *name, struct error *error);

/* Adds the commits of "BASE..END", BASE included, or the one commit "END", and gives the hashes at
 * the ends. It follows first parents, so a merge is one commit. */
bool git_add_range(struct history *history, const char *range, const char *ends[2],
                   warning_sink *warn, struct error *error);

#endif
