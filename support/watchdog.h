/* Runs code that may crash or hang in a child process, and says whose fault it was. */
#ifndef SUPPORT_WATCHDOG_H
#define SUPPORT_WATCHDOG_H

#include <cJSON.h>

#include "support/error.h"

#define NO_SUSPECT (-1)

struct child_task {
    /* In the child, whose stdout goes to stderr. It has one thread, and exits on return. */
    bool (*run)(void *context, struct error *error);
    /* In the parent, for each watchdog_send. */
    void (*receive)(void *context, const cJSON *message);
    /* In the parent, about ten times a second. May be NULL. */
    void (*tick)(void *context);
    void *context;
};

enum child_end {
    CHILD_FINISHED,
    CHILD_FAILED,  /* `run` returned false, or no child could be started */
    CHILD_CRASHED, /* by a signal, or by calling exit */
    CHILD_HUNG,
    CHILD_INTERRUPTED
};

/* Unless the child finished, `reason` says what happened. `suspect` gets the last one blamed. */
enum child_end watchdog_run(const struct child_task *task, int *suspect, struct error *reason);

/* From now on SIGINT, SIGTERM and SIGHUP end the child and leave the parent to tidy up. */
void watchdog_catch_interrupts(void);
/* The signal that was caught, or 0. */
int watchdog_interrupted(void);

/* In the child: until the next call, a crash is the fault of `suspect`, in that `activity` (a
 * literal, as "bind"), and so is taking more than `seconds`; 0 for no limit. Costs a few stores.
 * Does nothing outside a child. */
void watchdog_blame(int suspect, const char *activity, double seconds);

/* In the child: ends it at once as CHILD_FAILED, with that suspect and reason. */
_Noreturn void watchdog_give_up(int suspect, const char *reason);

/* In the child. Frees the message. */
void watchdog_send(cJSON *message);

#endif
