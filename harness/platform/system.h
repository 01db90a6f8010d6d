/* What Linux says in /proc and /sys, cgroups of both versions included. */
#ifndef HARNESS_PLATFORM_SYSTEM_H
#define HARNESS_PLATFORM_SYSTEM_H

#include <glib.h>

/* Goes before every path. Tests point it at a made-up tree. */
extern const char *system_root;

/* A file's text without the space around it; empty if it cannot be read. For g_free. */
char *system_text(const char *path);

/* The number after `key` at the start of one of the file's lines; the key "" gives the first
 * number. NaN if there is none, as for "max". */
double system_number(const char *key, const char *path);

/* The folders of this process's cgroup and its ancestors, any of which may set a limit. */
GStrv system_cgroups(const char *controller);

#endif
