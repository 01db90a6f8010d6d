#include "harness/track/trend.h"

#include <math.h>

static const struct interval unknown = {NAN, NAN, NAN};
static const struct link unmeasured = {
    NULL, {NAN, NAN, NAN}, VERDICT_UNDECIDED, "not measured yet", "", NAN, NAN};

static double compound(double first, double second)
{
    return first + second + first * second / 100;
}

static double without(double whole, double part)
{
    return 100 * ((100 + whole) / (100 + part) - 1);
}

static struct interval chain(struct interval first, struct interval second)
{
    struct interval both = {compound(first.centre, second.centre), compound(first.low, second.low),
                            compound(first.high, second.high)};
    both.high = isinf(first.high) || isinf(second.high) ? INFINITY : both.high;
    return both;
}

static struct interval unchain(struct interval whole, struct interval part)
{
    return (struct interval){without(whole.centre, part.centre), without(whole.low, part.high),
                             without(whole.high, part.low)};
}

/* From one measured change to another. Their errors are independent, so they add as squares. */
static struct interval between(struct interval from, struct interval to)
{
    double centre = without(to.centre, from.centre);
    struct interval widest = unchain(to, from);
    double below =
        hypot(without(to.low, from.centre) - centre, without(to.centre, from.high) - centre);
    double above =
        hypot(without(to.high, from.centre) - centre, without(to.centre, from.low) - centre);
    return isfinite(below + above) ? (struct interval){centre, centre - below, centre + above}
                                   : widest;
}

/* The link to the anchor, as it would be today: the anchor or the threshold may have changed. */
static struct link present_link(const struct trend *trend, const struct history *history, int index)
{
    const struct level *level = &trend->levels[index];
    struct link link = level->reading->anchor;
    const char *anchor = history_commit(history, level->anchor)->hash;
    if (link.base != anchor) {
        link.change = between(trend->levels[level->anchor].total, level->total);
        link.reason = "";
        link.base = anchor;
    }
    if (!*link.reason)
        link.verdict = judge_change(link.change, history->threshold);
    return link;
}

static void find_step(const struct history *history, struct level *level,
                      const struct level *previous)
{
    const char *hash = history_commit(history, level->previous)->hash;
    const struct link *own = &level->reading->anchor, *theirs = &previous->reading->anchor;
    bool direct = level->reading->previous.base == hash;
    level->step_is_paired = direct || (own->base == hash && !isnan(own->threshold));
    if (direct)
        level->step = level->reading->previous.change;
    else if (own->base == hash)
        level->step = own->change;
    else if (own->base == theirs->base && own->cpu == theirs->cpu)
        level->step = between(theirs->change, own->change);
    level->step_verdict = judge_change(level->step, history->threshold);
}

static void add_measured(struct trend *trend, const struct history *history, int index)
{
    struct level *level = &trend->levels[index];
    const struct link *link = &level->reading->anchor;
    trend->last = index;
    if (trend->first < 0) {
        trend->first = index;
        level->total = (struct interval){0};
        return;
    }
    /* The anchor that it met, which was not this one if a commit has been accepted since. */
    int base = history_commit(history, level->anchor)->hash == link->base
                   ? level->anchor
                   : history_find(history, link->base);
    if (base >= 0 && base < index)
        level->total = chain(trend->levels[base].total, link->change);
    /* Once the old anchor no longer builds, the line can only go on from where it was. */
    level->bridged = level->accepted && isnan(level->total.centre);
    if (level->bridged)
        level->total = trend->levels[level->previous].total;
    level->link = present_link(trend, history, index);
    level->other_cpu = link->cpu != trend->levels[trend->first].reading->anchor.cpu;
    find_step(history, level, &trend->levels[level->previous]);
}

struct trend trend_of(const struct history *history, const struct timeline *timeline)
{
    int count = (int)history->commits->len, anchor = -1;
    struct trend trend = {g_new0(struct level, count + 1), count, .first = -1, .last = -1};
    struct interval steps = {0};
    bool accepted = false;
    for (int i = 0; i < count; i++) {
        const struct commit *commit = history_commit(history, i);
        struct level *level = &trend.levels[i];
        const struct reading *reading = timeline_find(timeline, commit->hash);
        accepted |= commit->accepted && reading_is_acceptable(reading);
        *level = (struct level){reading,
                                anchor,
                                trend.last,
                                accepted,
                                .total = unknown,
                                .step = unknown,
                                .step_verdict = VERDICT_SKIPPED};
        level->link = level->reading ? level->reading->anchor : unmeasured;
        if (!level_is_measured(level))
            continue;
        add_measured(&trend, history, i);
        anchor = anchor < 0 || accepted ? i : anchor;
        accepted = false;
        if (level_is_step(level)) {
            steps = chain(steps, level->step);
            trend.steps++;
        }
    }
    trend.total = trend.last < 0 ? unknown : trend.levels[trend.last].total;
    trend.drift = unchain(trend.total, steps);
    return trend;
}

void trend_clear(struct trend *trend)
{
    g_clear_pointer(&trend->levels, g_free);
}

double trend_instructions(const struct trend *trend, int from, int to)
{
    if (from < 0 || to < 0 || !trend->levels[to].reading)
        return NAN;
    return 100 *
           (trend->levels[to].reading->instructions / trend->levels[from].reading->instructions -
            1);
}

struct standing trend_standing(const struct trend *trend, int commit)
{
    const struct level *level = &trend->levels[commit];
    struct standing standing = {.link = level->link};
    if (level->reading && level->reading->status == COMMIT_UNBUILDABLE && level->previous >= 0) {
        /* A slowdown is not forgotten because the commit after it does not build. */
        const struct level *previous = &trend->levels[level->previous];
        if (previous->link.verdict < VERDICT_UNDECIDED && !previous->accepted)
            standing.link = previous->link;
    }
    enum verdict verdict = standing.link.verdict;
    standing.accepted = level->accepted && verdict != VERDICT_WRONG;
    standing.outcome = verdict > VERDICT_UNDECIDED || standing.accepted ? OUTCOME_PASS
                       : verdict == VERDICT_UNDECIDED                   ? OUTCOME_UNDECIDED
                                                                        : OUTCOME_FAIL;
    return standing;
}

enum outcome history_outcome(const struct history *history, int commit)
{
    enum outcome worst = history->partial ? OUTCOME_UNDECIDED : OUTCOME_PASS;
    for (guint i = 0; commit >= 0 && i < history->timelines->len; i++) {
        g_auto(Trend) trend = trend_of(history, history->timelines->pdata[i]);
        if (trend.levels[commit].reading)
            worst = MAX(worst, trend_standing(&trend, commit).outcome);
    }
    return worst;
}
