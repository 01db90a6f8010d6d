#include "harness/track/search.h"

#include <math.h>

#include "harness/track/trend.h"
#include "support/text.h"

/* The share of --budget that a task may take, and that after which it stops narrowing its interval.
 * Every commit has a level, so those must be quick. scripts/benchmarks/tracking shows the effect.
 */
static const struct {
    double most, enough;
} shares[] = {[TASK_GATE] = {1, 0.3},
              [TASK_LEVEL] = {0.2, 0.02},
              [TASK_STEP] = {0.3, 0.05},
              [TASK_COUNT] = {0, 0}};

/* Of --precision. Two levels this narrow mostly rule out a step, and save a comparison. */
#define LEVEL_PRECISION 0.75

struct view {
    const struct search *search;
    const struct history *history;
    const struct timeline *timeline;
    struct trend trend;
    int first, last;
};

static const char *hash_at(const struct view *view, int index)
{
    return index < 0 ? NULL : history_commit(view->history, index)->hash;
}

static int base_for(const struct view *view, enum task_kind kind, int index)
{
    const struct level *level = &view->trend.levels[index];
    int base = kind == TASK_STEP ? level->previous : level->anchor;
    return base < 0 || kind == TASK_COUNT ? index : base;
}

static const char *task_name(const struct view *view, enum task_kind kind, int index)
{
    return phrase("%d %s %s %s", kind, hash_at(view, base_for(view, kind, index)),
                  hash_at(view, index), view->timeline->keys.name);
}

static bool is_untried(const struct view *view, enum task_kind kind, int index)
{
    return !g_hash_table_contains(view->search->tried, task_name(view, kind, index));
}

static bool in_range(const struct view *view, int index)
{
    return index >= view->first && index <= view->last;
}

static bool lacks_level(const struct view *view, int index)
{
    const struct level *level = &view->trend.levels[index];
    const struct reading *reading = level->reading;
    if (!reading) /* A job with other cases may have accepted a commit that this case skipped. */
        return in_range(view, index) ||
               (history_commit(view->history, index)->accepted && level->previous >= 0);
    /* Two jobs that each started the history have each made their commit the first. */
    if (level_is_measured(level) && level->anchor >= 0 &&
        reading->anchor.base == hash_at(view, index))
        return true;
    return in_range(view, index) &&
           (reading->status == COMMIT_UNBUILDABLE ||
            (level_is_measured(level) && isnan(reading->anchor.change.centre)));
}

static bool lacks_gate(const struct view *view, int index)
{
    const struct level *level = &view->trend.levels[index];
    if (lacks_level(view, index) || !level_is_measured(level))
        return lacks_level(view, index);
    const struct link *link = &level->reading->anchor;
    return link->base != hash_at(view, level->anchor) || link->verdict == VERDICT_UNDECIDED ||
           link->threshold != view->search->rules.threshold;
}

static bool needs(const struct view *view, enum task_kind kind, int index)
{
    const struct level *level = &view->trend.levels[index];
    bool lacks = kind == TASK_GATE ? lacks_gate(view, index)
                 : kind == TASK_LEVEL
                     ? lacks_level(view, index) && is_untried(view, TASK_GATE, index)
                 : kind == TASK_STEP ? level->step_verdict < VERDICT_SAME && !level->step_is_paired
                                     : isnan(level->reading->instructions);
    return lacks && is_untried(view, kind, index);
}

static int choose_count(const struct view *view)
{
    bool after_is_counted = true; /* for the end */
    for (int i = view->last; i >= 0 && view->search->counting != COUNT_NONE; i--) {
        const struct level *level = &view->trend.levels[i];
        if (!level_is_measured(level))
            continue;
        bool stepped = in_range(view, i) && level->step_verdict < VERDICT_SAME;
        bool all = in_range(view, i) && view->search->counting == COUNT_ALL;
        if ((after_is_counted || stepped || all || i == view->trend.first) &&
            needs(view, TASK_COUNT, i))
            return i;
        after_is_counted = stepped;
    }
    return -1;
}

/* The commit that needs work, or -1. The ends come first, since they give the verdict. */
static int choose(const struct view *view, enum task_kind *kind)
{
    const struct level *levels = view->trend.levels;
    for (int i = view->first; i <= view->last && levels[i].anchor < 0; i++)
        if (needs(view, *kind = TASK_LEVEL, i))
            return i;
    for (int i = view->last; i >= view->first && levels[i].anchor >= 0; i--) {
        if (needs(view, *kind = TASK_GATE, i))
            return i;
        if (level_is_measured(&levels[i]))
            break;
    }
    for (int i = 0; i <= view->last; i++)
        if (needs(view, *kind = TASK_LEVEL, i) || needs(view, *kind = TASK_STEP, i))
            return i;
    *kind = TASK_COUNT;
    return choose_count(view);
}

/* Long rounds are most of a comparison's time. They are spent on the commits between the ends only
 * if the ends differ in their rare calls. */
static bool ends_differ_rarely(const struct view *view)
{
    const struct level *end = &view->trend.levels[view->last];
    int last = level_is_measured(end) ? view->last : end->previous;
    return last >= 0 &&
           fabs(view->trend.levels[last].reading->anchor.rare) > view->search->rules.threshold;
}

static struct goal goal_for(const struct view *view, enum task_kind kind, bool first)
{
    const struct search *search = view->search;
    struct goal goal = goal_of(search->rules, COMPARISON_ERROR_RATE / (double)search->cases);
    goal.rules.budget *= shares[first ? TASK_GATE : kind].most;
    goal.enough_seconds = search->rules.budget * shares[kind].enough;
    if (kind == TASK_GATE)
        return goal;
    goal.rules.bind_threshold = goal.rules.bytes_threshold = INFINITY;
    goal.long_rounds = first || ends_differ_rarely(view);
    goal.demand = kind == TASK_LEVEL ? DEMAND_PRECISION : DEMAND_PRECISE_CHANGE;
    goal.rules.precision *= kind == TASK_LEVEL ? LEVEL_PRECISION : 1;
    /* Every commit might be called a step, so those share the error rate too. */
    goal.error_rate = kind == TASK_LEVEL ? COMPARISON_ERROR_RATE
                                         : goal.error_rate / MAX(1, view->last - view->first);
    return goal;
}

bool search_next(const struct search *search, const struct history *history,
                 const struct timeline *timeline, struct task *task)
{
    struct view view = {search,
                        history,
                        timeline,
                        trend_of(history, timeline),
                        history_find(history, search->first),
                        history_find(history, search->last)};
    enum task_kind kind;
    int index = choose(&view, &kind);
    if (index >= 0) {
        const struct level *level = &view.trend.levels[index];
        int base = base_for(&view, kind, index);
        g_hash_table_add(search->tried, (void *)task_name(&view, kind, index));
        *task = (struct task){kind,
                              {hash_at(&view, base), hash_at(&view, index)},
                              hash_at(&view, level->previous),
                              goal_for(&view, kind, base == index),
                              .total = (size_t)(view.last - view.first + 1)};
        for (int i = view.first; i <= view.last; i++)
            task->done += i != index && view.trend.levels[i].reading;
    }
    trend_clear(&view.trend);
    return index >= 0;
}

/* Of two versions of a reading the later one stays, though another runner's clock may be ahead. */
static void touch(struct reading *reading)
{
    reading->time = fmax(1e-6 * (double)g_get_real_time(), reading->time + 1e-3);
}

/* cJSON may drop a number's last bit. Without this, what is derived from a link would change once
 * the history had been read again. */
static double as_stored(double figure)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.15g", figure), NULL);
}

void search_record(struct timeline *timeline, const struct task *task,
                   const struct compared_case *compared, const char *const unbuilt[SIDES],
                   const char *cpu)
{
    struct interval change = compared->change;
    struct link link = {task->commits[BASE],
                        {as_stored(change.centre), as_stored(change.low), as_stored(change.high)},
                        compared->verdict,
                        compared->reason,
                        cpu,
                        compared->rare_is_sure ? compared->rare : NAN,
                        task->kind == TASK_GATE ? task->goal.rules.threshold : NAN};
    const struct side_status *sides = compared->sides;
    bool alone = task->commits[BASE] == task->commits[NEW];
    bool base_failed = status_is_finding(sides[BASE].status);
    enum commit_status status = COMMIT_MEASURED;
    if (unbuilt[NEW]) {
        status = COMMIT_UNBUILDABLE;
        link.verdict = VERDICT_UNDECIDED;
        link.reason = unbuilt[NEW];
    } else if (status_is_finding(sides[NEW].status) || (alone && base_failed)) {
        status = COMMIT_WRONG;
        link.reason = sides[status_is_finding(sides[NEW].status) ? NEW : BASE].reason;
    } else if (sides[NEW].status != STATUS_MEASURED && !base_failed) {
        status = COMMIT_MISSING;
        link.reason = *sides[NEW].reason ? sides[NEW].reason : "it has no such kernel";
    } else if (sides[BASE].status != STATUS_MEASURED) {
        link.verdict = VERDICT_UNDECIDED;
        link.reason = phrase("%.12s no longer runs here: %s", task->commits[BASE],
                             unbuilt[BASE] ? unbuilt[BASE] : sides[BASE].reason);
    } else if (alone) {
        link = (struct link){link.base, {0, 0, 0}, VERDICT_SAME, "", cpu, NAN, NAN};
    }

    bool known = timeline_find(timeline, task->commits[NEW]);
    struct reading *reading = timeline_reading(timeline, task->commits[NEW]);
    /* What another runner measured stands, though this one cannot build or run the commit. */
    bool stands = known && reading->status == COMMIT_MEASURED && status != COMMIT_WRONG;
    reading->status = stands ? COMMIT_MEASURED : status;
    *(task->kind == TASK_STEP && stands ? &reading->previous : &reading->anchor) = link;
    touch(reading);
}

void search_record_count(struct timeline *timeline, const struct task *task, double instructions)
{
    struct reading *reading = timeline_find(timeline, task->commits[NEW]);
    reading->instructions = instructions;
    touch(reading);
}
