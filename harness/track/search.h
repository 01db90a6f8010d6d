/* Which two commits to compare next, and how closely. It depends on the history alone, so a run
 * goes on wherever another stopped. */
#ifndef HARNESS_TRACK_SEARCH_H
#define HARNESS_TRACK_SEARCH_H

#include "harness/compare/decide.h"
#include "harness/track/history.h"

/* The commits whose instructions are counted. */
enum counting { COUNT_STEPS, /* the ends, and both sides of each step */ COUNT_ALL, COUNT_NONE };

struct search {
    const char *first, *last; /* the hashes at the ends of the range */
    struct rules rules;
    size_t cases;
    enum counting counting;
    GHashTable *tried; /* a set, empty at first: a task that fails waits for the next run */
};

enum task_kind {
    TASK_GATE,  /* the end against its anchor, for the verdict and the total */
    TASK_LEVEL, /* any other commit against its anchor, roughly */
    TASK_STEP,  /* a commit against the one before, where their levels leave a step open */
    TASK_COUNT  /* the instructions of NEW */
};

struct task {
    enum task_kind kind;
    const char *commits[SIDES]; /* the first commit, which has no anchor, meets itself */
    const char *previous;       /* the measured commit before NEW, or NULL */
    struct goal goal;
    size_t done, total; /* commits of the range */
};

/* False if the timeline is complete. */
bool search_next(const struct search *search, const struct history *history,
                 const struct timeline *timeline, struct task *task);

/* Notes what came of the task. `unbuilt` says for each side why it does not build, or is NULL. */
void search_record(struct timeline *timeline, const struct task *task,
                   const struct compared_case *compared, const char *const unbuilt[SIDES],
                   const char *cpu);
void search_record_count(struct timeline *timeline, const struct task *task, double instructions);

#endif
