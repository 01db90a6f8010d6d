/* What has been measured of a project's commits. Only ratios are kept, each from one paired
 * comparison, so a history means the same on the next runner. Strings are interned. */
#ifndef HARNESS_TRACK_HISTORY_H
#define HARNESS_TRACK_HISTORY_H

#include "harness/compare/comparison.h"

struct commit {
    const char *hash, *subject, *date;
    int position;  /* on the line of first parents: a commit's is one more than its parent's */
    bool accepted; /* later commits are judged against this one */
};

/* A commit, compared with an earlier one. */
struct link {
    const char *base; /* its hash; NULL if there was no comparison */
    struct interval change;
    enum verdict verdict;
    const char *reason, *cpu;
    double rare;      /* the points of `change` that rare calls add; NaN if none were found */
    double threshold; /* if the comparison was the gate's; else NaN */
};

enum commit_status { COMMIT_MEASURED, COMMIT_UNBUILDABLE, COMMIT_WRONG, COMMIT_MISSING };
extern const char *const commit_status_names[]; /* ends in NULL */

/* One case at one commit. */
struct reading {
    enum commit_status status;
    struct link anchor, previous;
    double instructions; /* per vertex; or NaN */
    double time;         /* of the latest change to this, in seconds since 1970 */
};

/* A commit that is wrong or does not build has no speed to accept. `reading` may be NULL. */
static inline bool reading_is_acceptable(const struct reading *reading)
{
    return !reading || reading->status == COMMIT_MEASURED || reading->status == COMMIT_MISSING;
}

/* One case at every commit. */
struct timeline {
    struct case_keys keys;
    GHashTable *readings; /* by hash */
};

struct history {
    GArray *commits;                /* of struct commit, the oldest first; there may be gaps */
    GPtrArray *timelines;           /* of struct timeline */
    double threshold;               /* percent */
    const char *selection, *recipe; /* digests of what the latest run selected, and how it built */
    bool partial;                   /* that run did not finish */
};

struct history *history_create(void);
void history_free(struct history *history);
typedef struct history History;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

static inline struct commit *history_commit(const struct history *history, int index)
{
    return &g_array_index(history->commits, struct commit, index);
}

/* The commit's index, or -1. */
int history_find(const struct history *history, const char *hash);

/* Adds the last `count` of `commits`, which are the oldest first. The others only show where those
 * belong. Fails if the two are not on one line of first parents. */
bool history_add_commits(struct history *history, const GArray *commits, guint count,
                         struct error *error);

/* Finds the timeline by its name, or adds it. */
struct timeline *history_timeline(struct history *history, const struct case_keys *keys);

/* Or NULL. */
struct reading *timeline_find(const struct timeline *timeline, const char *hash);
/* Finds it, or adds one with no links. */
struct reading *timeline_reading(struct timeline *timeline, const char *hash);

/* Takes what `into` lacks, and of two readings the later. */
bool history_merge(struct history *into, const struct history *from, struct error *error);

#endif
