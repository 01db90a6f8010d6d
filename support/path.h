/* File names and the files behind them, without GLib. Strings come from malloc, and are NULL when
 * memory runs out. */
#ifndef SUPPORT_PATH_H
#define SUPPORT_PATH_H

#include <stdbool.h>

/* `name` in the folder that holds `path`. */
char *path_beside(const char *path, const char *name);

/* Where a write to `path` lands, though that file may not exist yet. */
char *path_follow_links(const char *path);

/* Whether two names lead to one file, now or once it is written. */
bool path_same_file(const char *a, const char *b);

/* The descriptor of standard output or error, if it is redirected to this file; else -1. */
int path_standard_stream(const char *path);

#endif
