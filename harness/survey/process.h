/* Runs the schedulers and other tools, never through a shell. */
#ifndef HARNESS_SURVEY_PROCESS_H
#define HARNESS_SURVEY_PROCESS_H

#include <glib.h>

#include "support/error.h"

/* What a command prints, for g_free; NULL if it fails. A command is words between spaces, of which
 * those in quotes stay whole: put each value through `quoted` unless it is one plain word. */
char *process_output(const char *command, struct error *error);
const char *quoted(const char *text);

struct process {
    GPid id; /* 0 once it has ended */
    bool succeeded;
};

/* Starts a command in `folder`, with all its output appended to `log`, and adds it to an array of
 * struct process. It is told to stop if this process dies. */
bool process_start(GArray *processes, const char *command, const char *folder, const char *log,
                   struct error *error);

/* Waits for them all, calling `tick` now and then. After an interrupt it tells them to stop. */
void process_wait(GArray *processes, void (*tick)(void *context), void *context);

#endif
