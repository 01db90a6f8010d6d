#include "harness/compare/live.h"

#include <math.h>

#include "harness/compare/decide.h"
#include "harness/count/count.h"
#include "harness/platform/memory.h"
#include "harness/run/estimate.h"
#include "support/text.h"
#include "support/watchdog.h"

static void count_sides(const struct live *live, const struct group *group,
                        const struct planned_case *sides, struct compared_case *compared)
{
    for (int side = BASE; side < SIDES && !isnan(compared->change.centre); side++) {
        g_auto(Counts) counts = {0};
        struct error reason;
        if (!count_kernel(live->plan, group, sides[side].kernel, &counts, &reason)) {
            live->warn("%s has no instruction counts: %s", compared->keys.name, reason.message);
            return;
        }
        compared->instructions[side] = counts.per_vertex[EVENT_INSTRUCTIONS];
    }
}

static bool compare_group(const struct live *live, const struct group *group, const GArray *cases,
                          size_t total, struct comparison *comparison, struct error *error)
{
    struct job_data *data = job_data_load(group, live->plan, error);
    struct round round = {data, live->topology, .timeout = live->plan->timeout};
    /* Bonferroni: the cases share the error rate. */
    struct goal goal = goal_of(comparison->rules, COMPARISON_ERROR_RATE / (double)total);
    bool fine = data;
    for (guint i = 0; fine && i < data->warnings->len; i++)
        live->warn("%s", (const char *)data->warnings->pdata[i]);
    for (guint i = 0; fine && i < cases->len; i++) {
        round.sides = g_array_index(cases, struct pair, i).sides;
        if (live->progress)
            live->progress(round.sides[NEW].keys.name,
                           comparison->cases ? comparison->cases->len : 0, total);
        struct compared_case compared;
        fine = decide_case(round, &goal, &compared, error);
        if (fine && comparison->counted)
            count_sides(live, group, round.sides, &compared);
        if (fine)
            comparison_add(comparison, &compared);
    }
    job_data_free(data);
    return fine;
}

bool live_check_groups(const GPtrArray *groups, const struct plan *plan, struct error *error)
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
    if (!groups || !live_check_groups(groups, live->plan, error))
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
