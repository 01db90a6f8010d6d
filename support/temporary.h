/* Files and folders that must not outlive the program. If a signal such as Ctrl-C ends it, they are
 * removed first, the newest first. A program that catches or ignores the signal is left to do so.
 * Not for use from several threads at once. */
#ifndef SUPPORT_TEMPORARY_H
#define SUPPORT_TEMPORARY_H

#include <stdbool.h>

/* A signal that arrives between these takes effect at the release. They nest. Hold signals from
 * making a file until it is added, and over steps that must all happen. */
void temporary_hold(void);
void temporary_release(void);

/* Borrows `path` until temporary_forget gets the same pointer. False if memory runs out. */
bool temporary_add(const char *path);
void temporary_forget(const char *path);

#endif
