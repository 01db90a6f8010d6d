#include "harness/run/single.h"

#include "support/text.h"

static bool choose_group(struct single *single, struct error *error)
{
    GPtrArray *groups = single->sweep.groups;
    single->group = groups->pdata[0];
    return groups->len == 1 ||
           FAIL(error, "this command takes one job, and the selection has %u, such as %s and %s",
                groups->len, single->group->name, ((struct group *)groups->pdata[1])->name);
}

static bool choose_cases(struct single *single, size_t most, struct error *error)
{
    const GArray *cases = single->group->cases;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++) {
        const struct planned_case *planned = &g_array_index(cases, struct planned_case, i);
        single->finding = planned->kernel->broken;
        if (single->finding)
            return FAIL(error, "%s %s", planned->kernel->origin.path, planned->kernel->description);
        g_ptr_array_add(names, (void *)single_title(&planned->keys));
    }
    if (cases->len > most)
        return FAIL(error, "this command takes %s, and that names %s",
                    most == 1 ? "one kernel" : "one or two kernels", text_list(names));
    single->count = cases->len;
    single->cases = &g_array_index(cases, struct planned_case, 0);
    return true;
}

bool single_open(struct single *single, struct selection *selection, char **kernels, size_t most,
                 warning_sink *warn, struct error *error)
{
    char ***values = selection->values;
    if (values[SELECT_KERNEL])
        return FAIL(error, "name the kernel after the command, without --kernel");
    values[SELECT_KERNEL] = g_strdupv(kernels);
    if (!values[SELECT_DATASET] && !values[SELECT_PRESET] && !values[SELECT_PLAN])
        values[SELECT_DATASET] = g_strdupv((char *[]){"humanoid:", NULL});
    single->estimates = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    single->plan = plan_from_selection(selection, error);
    single->sweep = (struct sweep){.plan = single->plan, .warn = warn};
    return single->plan && sweep_open(&single->sweep, error) && choose_group(single, error) &&
           choose_cases(single, most, error);
}

void single_clear(struct single *single)
{
    g_clear_pointer(&single->estimates, g_hash_table_unref);
    sweep_close(&single->sweep);
    plan_free(single->plan);
}

bool single_fits(const struct single *single, size_t extra, struct error *error)
{
    struct estimate estimate;
    double available = (double)single->sweep.memory_limit;
    return estimate_group(single->group, single->plan, single->count, false, single->estimates,
                          &estimate, error) &&
           (estimate.bytes + (double)extra <= available ||
            FAIL(error, "%s needs about %s of memory, and %s is available", single->group->name,
                 text_bytes(estimate.bytes + (double)extra), text_bytes(available)));
}

struct child {
    struct single *single;
    single_work *work;
    void (*receive)(void *context, const cJSON *message);
    void *context;
};

static bool check_status(const struct result_case *result, size_t index, struct error *error)
{
    if (result->status == STATUS_MEASURED)
        return true;
    const char *reason = phrase("%s: %s", status_names[result->status], result->reason);
    if (status_is_finding(result->status))
        watchdog_give_up((int)index, reason);
    return FAIL(error, "kernel %s: %s", single_title(&result->keys), text_visible(reason));
}

static bool bind_and_work(void *context, struct error *error)
{
    const struct child *child = context;
    const struct single *single = child->single;
    size_t workers =
        MAX(single->cases[0].keys.workers, single->cases[single->count - 1].keys.workers);
    struct job_data *data = job_data_load(single->group, single->plan, error);
    if (!data || !job_data_start(data, single->sweep.topology, workers, error))
        return false;
    struct contender contenders[MOST_SINGLE_CASES];
    uint64_t hash = job_data_hash(data);
    for (size_t i = 0; i < single->count; i++) {
        struct case_request request = {.planned = &single->cases[i], .suspect = (int)i};
        contenders[i].bound = case_bind(data, &request, &contenders[i].result);
        if (job_data_hash(data) != hash)
            watchdog_give_up((int)i, "wrong: it wrote to the mesh that bind was given");
        if (!check_status(contenders[i].result, i, error))
            return false;
    }
    for (guint i = 0; i < data->warnings->len; i++)
        watchdog_send(cJSON_CreateString(data->warnings->pdata[i]));
    bool fine = child->work(child->context, data, contenders, error);
    for (size_t i = 0; fine && i < single->count; i++) {
        case_finish(contenders[i].bound, false, contenders[i].result);
        fine = check_status(contenders[i].result, i, error);
    }
    return fine;
}

static void pass_on(void *context, const cJSON *message)
{
    const struct child *child = context;
    if (!cJSON_IsString(message))
        child->receive(child->context, message);
    else
        sweep_warn(&child->single->sweep, message->valuestring);
}

bool single_run(struct single *single, single_work *work,
                void (*receive)(void *context, const cJSON *message), void *context,
                struct error *error)
{
    struct child child = {single, work, receive, context};
    int suspect;
    enum child_end end =
        watchdog_run(&(struct child_task){bind_and_work, pass_on, NULL, &child}, &suspect, error);
    if (end == CHILD_FINISHED || suspect == NO_SUSPECT)
        return end == CHILD_FINISHED;
    single->finding = true;
    return FAIL(error, "kernel %s: %s", single_title(&single->cases[suspect].keys),
                text_visible(error->message));
}

const char *single_title(const struct case_keys *keys)
{
    const char *name = text_visible(keys->kernel);
    return keys->workers > 1 ? phrase("%s x%zu", name, keys->workers) : name;
}
