#include "harness/compare/live.h"

#include <math.h>

#include "harness/compare/round.h"
#include "harness/measure/workload.h"
#include "harness/platform/memory.h"
#include "harness/run/estimate.h"
#include "support/clock.h"
#include "support/quantile.h"
#include "support/text.h"
#include "support/watchdog.h"

static double percent_of(double log_ratio)
{
    return 100 * expm1(log_ratio);
}

static double *append(GArray *values, double value)
{
    return (double *)g_array_append_val(values, value)->data;
}

static void explain_undecided(struct compared_case *compared, double error_rate)
{
    size_t least = change_interval_least_count(error_rate);
    if (compared->verdict != VERDICT_UNDECIDED || compared->processes >= least)
        return;
    g_autofree char *reason =
        g_strdup_printf("an interval needs %zu processes, and --budget had room for %zu", least,
                        compared->processes);
    compared->reason = g_intern_string(reason);
}

static bool decide(struct round *round, const struct comparison *comparison, double error_rate,
                   struct compared_case *compared, struct error *error)
{
    g_autoptr(GArray) log_ratios = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) base_seconds = g_array_new(FALSE, FALSE, sizeof(double));
    double start = seconds_now(), longest = 0;
    bool last;
    do {
        struct round_result result;
        round->number = compared->processes;
        if (!round_run(round, &result, error))
            return error_prefix(error, "%s", compared->keys.name);
        double elapsed = seconds_now() - start;
        if (round->number > 0)
            longest = fmax(longest, elapsed - compared->seconds);
        compared->seconds = elapsed;
        compared->keys.workers = result.workers ? result.workers : compared->keys.workers;
        size_t count = ++compared->processes;
        if (judge_statuses(compared, result.sides))
            return true;

        last = elapsed + longest >= comparison->budget;
        struct interval ratio =
            change_interval(append(log_ratios, result.log_ratio),
                            append(totals, result.total_log_ratio), count, error_rate, last);
        compared->change = (struct interval){percent_of(ratio.centre), percent_of(ratio.low),
                                             percent_of(ratio.high)};
        compared->verdict = judge_change(compared->change, comparison->threshold);
        /* NEW's time follows from the paired ratio, which is far steadier than either time. */
        compared->ns_per_vertex[BASE] = 1e9 *
                                        quantile(append(base_seconds, result.seconds), count, 0.5) /
                                        case_vertices(&compared->keys);
        compared->ns_per_vertex[NEW] = compared->ns_per_vertex[BASE] * exp(ratio.centre);
    } while (compared->verdict == VERDICT_UNDECIDED && !last);
    explain_undecided(compared, error_rate);
    return true;
}

static bool compare_group(const struct live *live, const struct group *group, const GArray *cases,
                          size_t total, struct comparison *comparison, struct error *error)
{
    struct round round = {
        .stage = stage_load(group, live->plan, error),
        .topology = live->topology,
        .timeout = live->plan->timeout,
    };
    /* A third for each side, and one for the outputs. */
    round.arena_capacity = memory_available() / 3;
    /* A child that starts on the CPU where it will measure need not wake another and move. */
    struct workers *pinned =
        round.stage ? workers_start(live->topology, group->job.pin, 1, error) : NULL;
    bool fine = pinned;
    for (guint i = 0; fine && i < round.stage->warnings->len; i++)
        live->warn("%s", (const char *)round.stage->warnings->pdata[i]);
    for (guint i = 0; fine && i < cases->len; i++) {
        round.sides = g_array_index(cases, struct pair, i).sides;
        struct compared_case *compared = comparison_add(comparison, &round.sides[NEW].keys);
        compared->keys.vertices = round.stage->vertices;
        if (live->progress)
            live->progress(compared->keys.name, comparison->cases->len - 1, total);
        /* Bonferroni: the cases share the error rate. */
        fine = decide(&round, comparison, COMPARISON_ERROR_RATE / (double)total, compared, error);
        if (!fine)
            g_array_set_size(comparison->cases, comparison->cases->len - 1);
    }
    workers_stop(pinned);
    stage_free(round.stage);
    return fine;
}

/* Before anything runs, so that a bad or oversized dataset loses no finished case. */
static bool check_groups(const GPtrArray *groups, const struct plan *plan, struct error *error)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    double available = (double)memory_available();
    for (guint i = 0; i < groups->len; i++) {
        const struct group *group = groups->pdata[i];
        struct estimate estimate;
        if (!estimate_group(group, plan, SIDES, false, known, &estimate, error))
            return false;
        if (estimate.bytes > available)
            return FAIL(error, "%s needs about %s of memory, and %s is available", group->name,
                        text_bytes(estimate.bytes), text_bytes(available));
    }
    return true;
}

bool live_compare(const struct live *live, struct comparison *comparison, struct error *error)
{
    g_autoptr(GPtrArray) groups = plan_groups(live->plan, error);
    if (!groups || !check_groups(groups, live->plan, error))
        return false;
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    size_t total = 0;
    for (guint i = 0; i < groups->len; i++) {
        GArray *planned = pairing_cases(live->pairing, groups->pdata[i], live->topology, error);
        if (!planned)
            return false;
        g_ptr_array_add(cases, planned);
        total += planned->len;
    }
    for (guint i = 0; i < groups->len; i++) {
        if (!compare_group(live, groups->pdata[i], cases->pdata[i], total, comparison, error)) {
            comparison->partial = watchdog_interrupted();
            return comparison->partial;
        }
    }
    return true;
}
