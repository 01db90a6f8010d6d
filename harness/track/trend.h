/* What a timeline shows: how far each commit is from the start, the steps, and the drift. */
#ifndef HARNESS_TRACK_TREND_H
#define HARNESS_TRACK_TREND_H

#include "harness/track/history.h"

/* Commits are named by their index in the history, and -1 is none. Changes are in percent. */
struct level {
    const struct reading *reading; /* or NULL */
    int anchor;                    /* the latest accepted commit before this, or else the first */
    int previous;                  /* the latest measured one */
    bool accepted;                 /* this commit is, or one since the previous */
    bool other_cpu;                /* its ratio is from another CPU than the timeline's first */
    bool bridged;                  /* accepted with no ratio, so taken to equal the previous */
    struct link link;              /* to the anchor */
    struct interval total;         /* since the first measured commit; or NaN */
    struct interval step;          /* since the previous; or NaN */
    bool step_is_paired;           /* and not worked out from two comparisons with the anchor */
    enum verdict step_verdict;     /* slower or faster for a step; skipped without a previous */
};

struct trend {
    struct level *levels; /* for each commit of the history */
    int count;
    int first, last; /* that were measured */
    size_t steps;
    struct interval total, drift; /* the drift is the total without the steps */
};

struct trend trend_of(const struct history *history, const struct timeline *timeline);
void trend_clear(struct trend *trend);
typedef struct trend Trend;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trend, trend_clear)

static inline bool level_is_measured(const struct level *level)
{
    return level->reading && level->reading->status == COMMIT_MEASURED;
}

static inline bool level_is_step(const struct level *level)
{
    return level->step_verdict == VERDICT_SLOWER || level->step_verdict == VERDICT_FASTER;
}

/* The change in instructions from a measured commit to another; NaN unless both were counted. */
double trend_instructions(const struct trend *trend, int from, int to);

/* How the case stands at a commit, against its anchor. */
struct standing {
    struct link link;
    bool accepted;
    enum outcome outcome;
};
struct standing trend_standing(const struct trend *trend, int commit);

/* The worst among the timelines that have a reading of the commit. */
enum outcome history_outcome(const struct history *history, int commit);

#endif
