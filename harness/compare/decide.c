#include "harness/compare/decide.h"

#include <math.h>

#include "harness/platform/memory.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/text.h"

/* A long round has each side make at least and at most this many calls, as the budget allows. */
#define LEAST_CALLS 1000
#define MOST_CALLS 5000
#define LONG_ROUNDS 2
/* It can take dozens to show that a small cost is on rare calls. */
#define LONG_ROUNDS_IN_BUDGET 40

/* A process's memory shows what a kernel takes without the allocator only to about this much. */
#define OWN_BYTES_RESOLUTION (1 << 20)

/* A value from each round; of RARE, from each long one. Some have a series for each side. */
enum series { STEADY, RARE, BASE_SECONDS, PACE, BIND_RATIO, BIND, SERIES = BIND + SIDES };

struct evidence {
    GArray *series[SERIES];
    double short_seconds;    /* that the latest short round took */
    double own_bytes[SIDES]; /* the least of any round */
};

struct goal goal_of(struct rules rules, double error_rate)
{
    return (struct goal){rules, DEMAND_BOTH, INFINITY, error_rate, LONG_ROUNDS};
}

static struct values values_of(const struct evidence *evidence, enum series series)
{
    return (struct values){(double *)evidence->series[series]->data, evidence->series[series]->len};
}

static double median_of(const struct evidence *evidence, enum series series)
{
    struct values values = values_of(evidence, series);
    return quantile(values.at, values.count, 0.5);
}

/* A kernel that calls malloc, and says nothing of it in its bound, holds that memory no less. */
static void note_bytes(struct evidence *evidence, const struct round_result *result,
                       struct compared_case *compared)
{
    double *own = evidence->own_bytes;
    for (int side = BASE; side < SIDES; side++)
        own[side] = fmin(own[side], result->own_bytes[side]);
    bool differ = fabs(own[NEW] - own[BASE]) > OWN_BYTES_RESOLUTION;
    for (int side = BASE; side < SIDES; side++)
        compared->bound_bytes[side] = fmax(result->bound_bytes[side], differ ? own[side] : NAN);
}

static void note(struct evidence *evidence, const struct round_result *result)
{
    const struct timing *timing = &result->timing;
    const double *bind = result->bind_ns;
    double values[SERIES] = {timing->steady,
                             timing->rare,
                             timing->base_seconds,
                             timing->pace,
                             log(bind[NEW] / bind[BASE]),
                             bind[BASE],
                             bind[NEW]};
    for (int series = 0; series < SERIES; series++)
        if (!isnan(values[series]))
            g_array_append_val(evidence->series[series], values[series]);
}

/* Gives the figures and the verdict, and returns whether they meet the goal. */
static bool judge(const struct evidence *evidence, struct values rare, const struct goal *goal,
                  struct compared_case *compared)
{
    struct interval ratio = change_interval(values_of(evidence, STEADY), rare, goal->error_rate);
    struct values binds = values_of(evidence, BIND_RATIO);
    compared->change = interval_percent(ratio);
    compared->bind_change =
        interval_percent(median_interval(binds.at, binds.count, goal->error_rate));
    /* NEW's time follows from the paired ratio, which is far steadier than either time. */
    compared->ns_per_vertex[BASE] =
        1e9 * median_of(evidence, BASE_SECONDS) / case_vertices(&compared->keys);
    compared->ns_per_vertex[NEW] = compared->ns_per_vertex[BASE] * exp(ratio.centre);
    for (int side = BASE; side < SIDES; side++)
        compared->bind_ns[side] = median_of(evidence, BIND + side);
    judge_figures(compared, &goal->rules);

    double width = goal->demand == DEMAND_BOTH ? compared->change.high - compared->change.low
                                               : 100 * (ratio.high - ratio.low);
    bool precise = width <= goal->rules.precision || compared->seconds >= goal->enough_seconds ||
                   (goal->demand == DEMAND_PRECISE_CHANGE && compared->verdict == VERDICT_SAME);
    /* A rough figure is still one of the mean, so it waits while rare calls are in doubt. */
    compared->rare = 100 * expm1(quantile(rare.at, rare.count, 0.5));
    compared->rare_is_sure = rare.count > 0 && ratio.centre != median_of(evidence, STEADY);
    bool doubted = fabs(compared->rare) > goal->rules.threshold && !compared->rare_is_sure;
    return isfinite(width) && precise &&
           (goal->demand == DEMAND_PRECISION ? !doubted : compared->verdict != VERDICT_UNDECIDED);
}

/* Sizes the next round, and returns false if there is to be none. Short rounds settle the usual
 * call, and only then do long ones look for the rare slow call. */
static bool plan_round(const struct evidence *evidence, const struct goal *goal,
                       struct compared_case *compared, struct round *round)
{
    bool steady_settled = judge(evidence, (struct values){0}, goal, compared);
    struct values rare = values_of(evidence, RARE);
    if (judge(evidence, rare, goal, compared) && rare.count >= goal->long_rounds)
        return false;
    double pace = median_of(evidence, PACE);
    double affordable = goal->rules.budget / LONG_ROUNDS_IN_BUDGET / pace;
    round->calls = steady_settled && goal->long_rounds
                       ? (size_t)CLAMP(affordable, LEAST_CALLS, MOST_CALLS)
                       : 0;
    return compared->seconds + evidence->short_seconds + pace * (double)round->calls <
           goal->rules.budget;
}

static void explain_shortfall(const struct evidence *evidence, const struct goal *goal,
                              struct compared_case *compared)
{
    size_t least = change_interval_least_count(goal->error_rate);
    if (compared->verdict < VERDICT_UNDECIDED || *compared->reason)
        return;
    if (compared->processes < least) {
        compared->reason = phrase("an interval needs %zu processes, and --budget had room for %zu",
                                  least, compared->processes);
    } else if (compared->verdict == VERDICT_UNDECIDED) {
        if (fabs(compared->rare) > goal->rules.threshold)
            compared->reason = phrase("rare slow calls seem to be worth %+.1f%%", compared->rare);
    } else if (evidence->series[RARE]->len < goal->long_rounds) {
        compared->verdict = VERDICT_UNDECIDED;
        compared->reason =
            phrase("to rule out rare slow calls, --budget must be about %.0f",
                   ceil(compared->seconds +
                        1.5 * (double)goal->long_rounds * LEAST_CALLS * median_of(evidence, PACE)));
    }
}

static bool gather(struct round *round, const struct goal *goal, struct evidence *evidence,
                   struct compared_case *compared, struct error *error)
{
    double start = seconds_now();
    do {
        struct round_result result;
        round->number = compared->processes++;
        if (!round_run(round, &result, error))
            return error_prefix(error, "%s", compared->keys.name);
        double elapsed = seconds_now() - start;
        if (round->calls)
            compared->calls =
                MIN(result.timing.calls, compared->calls ? compared->calls : SIZE_MAX);
        else if (round->number > 0)
            evidence->short_seconds = elapsed - compared->seconds;
        compared->seconds = elapsed;
        compared->keys.workers = result.workers ? result.workers : compared->keys.workers;
        memcpy(compared->sides, result.sides, sizeof result.sides);
        if (judge_statuses(compared))
            return true;
        note(evidence, &result);
        note_bytes(evidence, &result, compared);
    } while (plan_round(evidence, goal, compared, round));
    explain_shortfall(evidence, goal, compared);
    return true;
}

bool decide_case(struct round round, const struct goal *goal, struct compared_case *compared,
                 struct error *error)
{
    *compared = compared_case_start(&round.sides[NEW].keys);
    compared->keys.vertices = round.data->vertices;
    /* Once for all rounds, and not in one side's bind. If it fails, each bind says why. */
    for (int side = BASE; side < SIDES; side++)
        if (round.sides[side].kernel)
            job_data_pose(round.data, round.sides[side].kernel->method, &(struct error){0});
    /* A third for each side, and one for the outputs. */
    round.arena_capacity = memory_available() / 3;
    struct evidence evidence = {.own_bytes = {NAN, NAN}};
    for (int series = 0; series < SERIES; series++)
        evidence.series[series] = g_array_new(FALSE, FALSE, sizeof(double));
    /* A child that starts on the CPU where it will measure need not wake another and move. */
    struct workers *pinned = workers_start(round.topology, round.data->job.pin, 1, error);
    bool fine = pinned && gather(&round, goal, &evidence, compared, error);
    workers_stop(pinned);
    for (int series = 0; series < SERIES; series++)
        g_array_unref(evidence.series[series]);
    return fine;
}
