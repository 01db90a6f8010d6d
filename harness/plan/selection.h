/* The SELECTION flags, as typed. docs/measuring.md describes them; plan.h makes sense of them. */
#ifndef HARNESS_PLAN_SELECTION_H
#define HARNESS_PLAN_SELECTION_H

#include <glib.h>

#include "harness/plan/axes.h"

enum selection_flag {
    /* Each sweep of a plan has its own. */
    SELECT_KERNEL,
    SELECT_DATASET,
    SELECT_CLIPS,
    SELECT_AXES, /* and on, a flag for each axis */
    SELECT_THREADS = SELECT_AXES + AXIS_COUNT,
    /* One for the whole plan. */
    SELECT_PLUGIN,
    SELECT_CC,
    SELECT_CFLAGS,
    SELECT_TOLERANCE,
    SELECT_DIRECTION_TOLERANCE,
    SELECT_REPETITIONS,
    SELECT_MIN_TIME,
    SELECT_TIMEOUT,
    /* Where the plan comes from. */
    SELECT_PRESET,
    SELECT_PLAN,
    SELECT_FLAG_COUNT
};

struct selection {
    char **values[SELECT_FLAG_COUNT]; /* an entry per use of the flag, or NULL */
    gboolean scene;
};

/* For usage.shared_flags: parsing fills in `selection`, which starts zeroed. The entries stay
 * valid until the next call. */
const GOptionEntry *selection_flags(struct selection *selection);

bool selection_is_empty(const struct selection *selection);

/* Without the dashes, as "max-isa". */
const char *selection_flag_name(enum selection_flag flag);

/* The flag's values, split at commas; empty where it was not given. For g_strfreev. */
char **selection_list(const struct selection *selection, enum selection_flag flag);

/* One value of a flag. They fail with what the flag takes. */

/* In one plan. */
#define MOST_GROUPS 100000

/* The product of the lists on every axis, as an array of struct job. */
GArray *selection_jobs(const struct selection *sweep, struct error *error);

void selection_clear(struct selection *selection);
typedef struct selection Selection;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

#endif
