#include "harness/run/child.h"

#include "harness/measure/batches.h"
#include "support/watchdog.h"

/* Leaves room under 4 GiB for the two processes themselves, and for a plugin's own allocations. */
#define DEFAULT_MEMORY_BUDGET ((size_t)3328 << 20)

/* One attempt at a group. */
struct attempt {
    const struct sweep *sweep;
    const struct group *group;
    void (*tick)(void *context);
    void *context;
    struct result_case **settled; /* per case: NULL, or how an earlier attempt ended for it */
    int alone;                    /* the one case that measure_alone runs */
    struct results *results;
    struct error error; /* from reading those */
};

static cJSON *describe_placement(const struct job_data *data)
{
    cJSON *placements = cJSON_CreateArray(), *placement = cJSON_CreateObject();
    cJSON_AddItemToArray(placements, placement);
    cJSON_AddStringToObject(placement, "pin", pin_policy_names[data->job.pin]);
    cJSON_AddItemToObject(placement, "cpus",
                          cJSON_CreateIntArray(data->workers->cpus, (int)data->workers->count));
    return placements;
}

static void send_results(const struct attempt *attempt, const struct job_data *data)
{
    g_autoptr(Results) results = results_create();
    results_set_info(results, "datasets", cJSON_Duplicate(data->datasets, true));
    results_set_info(results, "placements", describe_placement(data));
    for (guint i = 0; i < attempt->group->cases->len; i++) {
        struct result_case *result = attempt->settled[i];
        g_ptr_array_add(*result->reason ? results->skipped : results->cases, result);
    }
    for (guint i = 0; i < data->warnings->len; i++)
        watchdog_send(cJSON_CreateString(data->warnings->pdata[i]));
    watchdog_send(results_to_json(results));
}

static bool measure_in_child(void *context, struct error *error)
{
    const struct attempt *attempt = context;
    const struct sweep *sweep = attempt->sweep;
    const GArray *cases = attempt->group->cases;
    size_t workers = 1;
    for (guint i = 0; i < cases->len; i++)
        workers = MAX(workers, g_array_index(cases, struct planned_case, i).keys.workers);
    struct job_data *data = job_data_load(attempt->group, sweep->plan, error);
    if (!data || !job_data_start(data, sweep->topology, workers, error))
        return false;

    /* A tenth stays free for what no ledger sees. */
    size_t budget =
        MIN(sweep->memory_limit / 10 * 9, sweep->memory ? SIZE_MAX : DEFAULT_MEMORY_BUDGET);
    struct group_request request = {sweep->plan,        data,   cases,
                                    sweep->verify_only, budget, sweep->memory_limit};
    measure_group(&request, attempt->settled);
    send_results(attempt, data);
    return true;
}

static void receive_results(void *context, const cJSON *message)
{
    struct attempt *attempt = context;
    if (cJSON_IsString(message))
        sweep_warn(attempt->sweep, message->valuestring);
    else if (!attempt->results)
        attempt->results = results_from_json(message, &attempt->error);
}

static void pass_tick(void *context)
{
    const struct attempt *attempt = context;
    attempt->tick(attempt->context);
}

static void settle(struct attempt *attempt, size_t index, enum status status, const char *reason)
{
    struct result_case *result =
        result_case_create(&g_array_index(attempt->group->cases, struct planned_case, index).keys);
    result->keys.vertices = attempt->group->vertices;
    result_case_skip(result, status, reason);
    attempt->settled[index] = result;
}

/* Every hang costs a whole timeout, so a kernel gets one. */
static void settle_hung_kernels(struct attempt *attempt)
{
    const GArray *cases = attempt->group->cases;
    for (guint i = 0; i < cases->len; i++) {
        const char *where = g_hash_table_lookup(
            attempt->sweep->hangs, g_array_index(cases, struct planned_case, i).keys.kernel);
        if (where && !attempt->settled[i]) {
            g_autofree char *reason = g_strdup_printf("not tried again after it hung on %s", where);
            settle(attempt, i, STATUS_HUNG, reason);
        }
    }
}

static bool is_open(const struct attempt *attempt, int index)
{
    return index >= 0 && (guint)index < attempt->group->cases->len && !attempt->settled[index];
}

static bool is_plugin(const struct attempt *attempt, int index)
{
    return g_array_index(attempt->group->cases, struct planned_case, index).kernel->plugin;
}

static bool measure_alone(void *context, struct error *error)
{
    struct attempt *attempt = context;
    for (int i = 0; i < (int)attempt->group->cases->len; i++)
        if (i != attempt->alone)
            settle(attempt, (size_t)i, STATUS_DECLINED, "not in this attempt");
    return measure_in_child(attempt, error);
}

/* A plugin that damages memory can bring down whatever runs next. Returns the first that fails by
 * itself, with the reason; or else `suspect`. */
static int find_culprit(const struct attempt *attempt, int suspect, struct error *reason)
{
    for (int i = 0; i < (int)attempt->group->cases->len; i++) {
        if (!is_open(attempt, i) || !is_plugin(attempt, i))
            continue;
        struct attempt trial = *attempt;
        trial.alone = i;
        struct error own;
        int blamed;
        enum child_end end = watchdog_run(
            &(struct child_task){measure_alone, receive_results, pass_tick, &trial}, &blamed, &own);
        results_free(trial.results);
        if (end == CHILD_CRASHED) {
            error_set(reason, "damaged the process, which %s", own.message);
            return i;
        }
    }
    return suspect;
}

/* Returns true if it settled a case, so that another attempt may get further. */
static bool make_attempt(struct attempt *attempt, struct error *error)
{
    int suspect;
    enum child_end end =
        watchdog_run(&(struct child_task){measure_in_child, receive_results, pass_tick, attempt},
                     &suspect, error);
    if (end == CHILD_FINISHED)
        *error = attempt->error;
    if (attempt->results || end == CHILD_FINISHED || end == CHILD_INTERRUPTED)
        return false;
    if (end == CHILD_CRASHED && !(is_open(attempt, suspect) && is_plugin(attempt, suspect)))
        suspect = find_culprit(attempt, suspect, error);
    if (!is_open(attempt, suspect))
        return false;
    enum status status = end == CHILD_FAILED ? STATUS_WRONG
                         : end == CHILD_HUNG ? STATUS_HUNG
                                             : STATUS_CRASHED;
    settle(attempt, (size_t)suspect, status, error->message);
    if (end == CHILD_HUNG)
        g_hash_table_insert(attempt->sweep->hangs, (void *)attempt->settled[suspect]->keys.kernel,
                            (void *)attempt->group->name);
    return true;
}

struct results *child_run_group(const struct sweep *sweep, const struct group *group,
                                void (*tick)(void *context), void *context, struct error *error)
{
    guint count = group->cases->len;
    g_autofree struct result_case **settled = g_new0(struct result_case *, count);
    struct attempt attempt = {.sweep = sweep,
                              .group = group,
                              .tick = tick,
                              .context = context,
                              .settled = settled,
                              .error = {"the child sent no results"}};
    do
        settle_hung_kernels(&attempt);
    while (make_attempt(&attempt, error));
    for (guint i = 0; i < count; i++)
        result_case_free(settled[i]);
    if (!attempt.results)
        error_prefix(error, "%s", group->name);
    return attempt.results;
}
