#include "harness/run/run.h"

#include <math.h>

#include "harness/plan/paths.h"
#include "harness/run/child.h"
#include "harness/run/context.h"
#include "harness/run/rating.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/watchdog.h"

/* In the time left, the estimates count as much as this many seconds of evidence. */
#define PRIOR_SECONDS 10

#define MOST_CREDIBLE_FRACTION 1.05

/* The shard that a file holds is part of its plan. */
static bool recall_plan(struct run *run, const char *path, const struct results *results,
                        struct error *error)
{
    if (!run->shard)
        run->shard = g_intern_string(cJSON_GetStringValue(results_info(results, "shard")));
    run->plan = plan_recall(results_info(results, "selection"), &run->selection, error);
    return run->plan || error_prefix(error, "%s", path);
}

static bool choose_plan(struct run *run, const struct results *repeated, struct error *error)
{
    if (repeated)
        return recall_plan(run, run->repeat, repeated, error);
    if (run->results && selection_is_empty(&run->selection))
        return recall_plan(run, run->file.unfinished, run->results, error);
    run->plan = plan_from_selection(&run->selection, error);
    return run->plan;
}

static bool read_shard(const char *text, struct sweep *sweep, struct error *error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 number, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_GROUPS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, NULL))
        return FAIL(error, "--shard takes K/N, with K from 1 to N, not '%s'", text);
    sweep->shard = number - 1;
    sweep->shards = count;
    return true;
}

/* Makes run->results new, or checks that this run may add to those that it resumes. */
static bool start_results(struct run *run, struct error *error)
{
    g_autoptr(Results) fresh = results_of_this_machine(run->sweep.topology, run->label);
    results_set_info(fresh, "selection", plan_record(run->plan));
    results_set_info(fresh, "plugins", catalogue_plugins_json(run->sweep.catalogue));
    if (!run->results) {
        run->results = g_steal_pointer(&fresh);
        return true;
    }
    bool same_plan =
        cJSON_Compare(results_info(fresh, "selection"), results_info(run->results, "selection"),
                      true) &&
        g_strcmp0(run->shard, cJSON_GetStringValue(results_info(run->results, "shard"))) == 0;
    if (!same_plan)
        error_set(error, "it holds another selection; give the same one, or none");
    return (same_plan &&
            catalogue_check_plugins(run->sweep.catalogue, results_info(run->results, "plugins"),
                                    error) &&
            results_merge(run->results, g_steal_pointer(&fresh), error) &&
            sweep_check_datasets(&run->sweep, run->results, error)) ||
           error_prefix(error, "cannot resume %s", run->file.unfinished);
}

bool run_open(struct run *run, struct error *error)
{
    if (!result_file_open(&run->file, run->output, run->resume, &run->results, error))
        return false;
    g_autoptr(Results) repeated = run->repeat ? results_read(run->repeat, error) : NULL;
    if ((run->repeat && !repeated) || !choose_plan(run, repeated, error) ||
        (run->shard && !read_shard(run->shard, &run->sweep, error)))
        return false;
    run->sweep.plan = run->plan;
    if (!sweep_open(&run->sweep, error))
        return false;
    if (repeated && !sweep_check_datasets(&run->sweep, repeated, error))
        return error_prefix(error, "cannot repeat %s", run->repeat);
    if (!run->sweep.verify_only)
        return start_results(run, error);
    run->results = results_create();
    return true;
}

void run_close(struct run *run)
{
    g_clear_pointer(&run->limits, limits_free);
    sweep_close(&run->sweep);
    results_free(run->results);
    plan_free(run->plan);
    selection_clear(&run->selection);
}

/* Adds what has been learnt of the machine since the last call. */
static void update_context(struct run *run, bool partial)
{
    struct noise now = noise_now(run->sweep.topology);
    struct results *news = results_create();
    results_set_info(news, "noise", noise_json(&run->noise, &now));
    run->noise = now;
    if (run->limits)
        results_set_info(news, "limits", limits_json(run->limits));
    struct error cannot_happen;
    results_merge(run->results, news, &cannot_happen);
    if (run->shard)
        results_set_info(run->results, "shard", cJSON_CreateString(run->shard));
    results_set_info(run->results, "partial", cJSON_CreateBool(partial));
}

static void checkpoint(struct run *run)
{
    struct error error;
    update_context(run, true);
    if (!result_file_save(&run->file, run->results, false, &error))
        sweep_warn(&run->sweep, error.message);
}

static GPtrArray *groups_to_run(const struct run *run)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    const GPtrArray *lists[] = {run->results->cases, run->results->skipped};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (guint i = 0; i < lists[list]->len; i++)
            g_hash_table_add(done,
                             (void *)((struct result_case *)lists[list]->pdata[i])->keys.group);
    GPtrArray *groups = g_ptr_array_new();
    for (guint i = 0; i < run->sweep.groups->len; i++) {
        struct group *group = run->sweep.groups->pdata[i];
        if (!g_hash_table_contains(done, group->name))
            g_ptr_array_add(groups, group);
    }
    return groups;
}

/* The time left is the estimates, scaled by how long the finished groups really took. */
struct pace {
    const struct run *run;
    const struct group *group;
    struct progress progress;
    double estimated_left, estimated_done, start, group_start;
};

static void show_progress(void *context)
{
    struct pace *pace = context;
    double scale =
        (pace->group_start - pace->start + PRIOR_SECONDS) / (pace->estimated_done + PRIOR_SECONDS);
    pace->progress.seconds_left =
        pace->estimated_left * scale -
        fmin(seconds_now() - pace->group_start, pace->group->seconds * scale);
    pace->run->show_progress(&pace->progress);
    pace->progress.begins = false;
}

static bool run_group(struct run *run, const struct group *group, struct pace *pace,
                      struct error *error)
{
    pace->group = group;
    pace->group_start = seconds_now();
    pace->progress.group = group->name;
    pace->progress.number++;
    pace->progress.begins = true;
    show_progress(pace);
    struct results *results = child_run_group(&run->sweep, group, show_progress, pace, error);
    run->show_progress(NULL);
    pace->estimated_left -= group->seconds;
    pace->estimated_done += group->seconds;
    if (!results)
        return false;

    if (!run->limits && !run->no_limits && results->cases->len)
        run->limits = limits_create(run->sweep.topology);
    for (guint i = 0; run->limits && i < results->cases->len; i++)
        rating_challenge(run->limits, results->cases->pdata[i]);
    for (guint i = 0; run->limits && i < results->cases->len; i++)
        rate_case(run->limits, results->cases->pdata[i]);
    if (run->show_group)
        run->show_group(run->context, results);
    return results_merge(run->results, results, error);
}

/* Later groups may have raised the limits. */
static void rate_again(struct run *run, guint first)
{
    for (guint i = first; run->limits && i < run->results->cases->len; i++) {
        struct result_case *result = run->results->cases->pdata[i];
        rate_case(run->limits, result);
        if (result->limit_fraction > MOST_CREDIBLE_FRACTION)
            sweep_warn(&run->sweep,
                       phrase("%s beat the machine's limit: that limit, or the bytes and flops "
                              "that the kernel states, must be wrong",
                              result->keys.name));
    }
}

bool run_groups(struct run *run, struct error *error)
{
    g_autoptr(GPtrArray) groups = groups_to_run(run);
    struct pace pace = {.run = run, .progress.count = groups->len, .start = seconds_now()};
    for (guint i = 0; i < groups->len; i++)
        pace.estimated_left += ((struct group *)groups->pdata[i])->seconds;
    guint resumed = run->results->cases->len;
    run->noise = noise_now(run->sweep.topology);

    watchdog_catch_interrupts();
    bool going = true;
    for (guint i = 0; going && i < groups->len; i++) {
        going = run_group(run, groups->pdata[i], &pace, error);
        if (going && result_file_is_due(&run->file))
            checkpoint(run);
    }
    rate_again(run, resumed);
    update_context(run, !going);
    return going;
}

bool run_save(struct run *run, bool finished, const char **path, struct error *error)
{
    /* A run that got nowhere replaces nothing, and is worth resuming only after an interrupt. */
    const char *unfinished = run->file.unfinished;
    bool worth_keeping =
        finished || run->results->cases->len + run->results->skipped->len > 0 ||
        (watchdog_interrupted() && unfinished && !g_file_test(unfinished, G_FILE_TEST_EXISTS));
    *path = NULL;
    return !run->output || !worth_keeping ||
           (*path = result_file_save(&run->file, run->results, finished, error));
}
