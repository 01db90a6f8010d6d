#include "harness/track/tracker.h"

#include <math.h>

#include "harness/count/count.h"
#include "harness/plan/catalogue.h"
#include "harness/platform/machine.h"
#include "harness/track/history_file.h"
#include "support/clock.h"
#include "support/text.h"
#include "support/watchdog.h"

/* Writing a long history takes a while, so it is done this many times more rarely than it takes. */
#define WORK_PER_SAVE 20

struct walk {
    struct tracker *tracker;
    const char *cpu;
    struct job_data *data; /* of the present group, once it is needed */
    const struct group *group;
    struct search search; /* of the present case */
    size_t cases_done;
    double next_save;
};

static const struct built *take(const struct walk *walk, const char *hash, struct error *error)
{
    return shelf_take(walk->tracker->shelf, hash, error);
}

static bool load_data(struct walk *walk, struct error *error)
{
    const struct live *live = &walk->tracker->live;
    if (walk->data)
        return true;
    walk->data = job_data_load(walk->group, live->plan, error);
    for (guint i = 0; walk->data && i < walk->data->warnings->len; i++)
        live->warn("%s", (const char *)walk->data->warnings->pdata[i]);
    return walk->data;
}

/* Most commits of a project leave its library as it was, and those take no measuring. */
static bool is_known(const struct walk *walk, const struct timeline *timeline,
                     const struct task *task, const struct built *const builds[SIDES],
                     struct compared_case *compared)
{
    if (!task->previous)
        return false;
    const struct built *previous =
        g_hash_table_lookup(walk->tracker->shelf->builds, task->previous);
    const struct link *link = &timeline_find(timeline, task->previous)->anchor;
    struct link known = {.verdict = VERDICT_SAME, .reason = ""};
    if (task->kind == TASK_LEVEL && previous && previous->digest == builds[NEW]->digest &&
        link->base == task->commits[BASE] && link->cpu == walk->cpu && !isnan(link->change.centre))
        known = *link;
    else if (builds[BASE]->digest != builds[NEW]->digest)
        return false;
    compared->change = known.change;
    compared->verdict = known.verdict;
    compared->reason = known.reason;
    for (int side = BASE; side < SIDES; side++)
        compared->sides[side] = (struct side_status){STATUS_MEASURED, ""};
    return true;
}

static bool compare(struct walk *walk, struct timeline *timeline,
                    const struct planned_case *planned, const struct task *task,
                    struct error *error)
{
    const struct live *live = &walk->tracker->live;
    const struct built *builds[SIDES];
    struct planned_case sides[SIDES] = {*planned, *planned};
    for (int side = BASE; side < SIDES; side++) {
        if (!(builds[side] = take(walk, task->commits[side], error)))
            return false;
        sides[side].kernel = library_kernel(builds[side]->library, planned->keys.kernel);
    }
    struct compared_case compared = compared_case_start(&planned->keys);
    if (builds[NEW]->library && !is_known(walk, timeline, task, builds, &compared)) {
        if (!load_data(walk, error) ||
            !decide_case(
                (struct round){walk->data, live->topology, sides, .timeout = live->plan->timeout},
                &task->goal, &compared, error))
            return false;
        timeline->keys = compared.keys;
    }
    search_record(timeline, task, &compared,
                  (const char *[]){builds[BASE]->reason, builds[NEW]->reason}, walk->cpu);
    return true;
}

/* A kernel that cannot be counted is still timed. */
static bool count(struct walk *walk, struct timeline *timeline, const struct planned_case *planned,
                  const struct task *task, struct error *error)
{
    const struct live *live = &walk->tracker->live;
    const struct built *built = take(walk, task->commits[NEW], error);
    const struct catalogue_entry *kernel =
        built ? library_kernel(built->library, planned->keys.kernel) : NULL;
    if (!kernel)
        return built;
    g_auto(Counts) counts = {0};
    struct error reason;
    if (count_kernel(live->plan, walk->group, kernel, &counts, &reason)) {
        search_record_count(timeline, task, counts.per_vertex[EVENT_INSTRUCTIONS]);
    } else if (!watchdog_interrupted()) {
        live->progress("", 0, 0);
        live->warn("%s has no instruction counts: %s", planned->keys.name, reason.message);
        walk->search.counting = COUNT_NONE;
    }
    return !watchdog_interrupted() || FAIL(error, "interrupted");
}

static bool save_now_and_then(struct walk *walk, struct error *error)
{
    double start = seconds_now();
    if (start < walk->next_save)
        return true;
    bool saved = history_save(walk->tracker->history, walk->tracker->path, error);
    walk->next_save = start + WORK_PER_SAVE * (seconds_now() - start);
    return saved;
}

static bool walk_case(struct walk *walk, const struct planned_case *planned, struct error *error)
{
    struct tracker *tracker = walk->tracker;
    struct timeline *timeline = history_timeline(tracker->history, &planned->keys);
    walk->search = tracker->search;
    for (struct task task; search_next(&walk->search, tracker->history, timeline, &task);) {
        if (watchdog_interrupted())
            return FAIL(error, "interrupted");
        tracker->live.progress(phrase("%s%.7s %s", task.kind == TASK_COUNT ? "counting " : "",
                                      task.commits[NEW], planned->keys.name),
                               walk->cases_done * task.total + task.done,
                               tracker->search.cases * task.total);
        if (!(task.kind == TASK_COUNT ? count : compare)(walk, timeline, planned, &task, error) ||
            !save_now_and_then(walk, error))
            return false;
    }
    walk->cases_done++;
    return true;
}

static void add_name(struct catalogue *all, const char *name, skinlab_method method)
{
    struct catalogue_entry entry = {
        .name = name, .method = method, .threaded = g_str_equal(name, THREADED_KERNEL)};
    if (!catalogue_find(all, name))
        g_ptr_array_add(all->entries, g_memdup2(&entry, sizeof entry));
}

/* From the commit nearest to `from` whose library loads. */
static bool add_names_of_end(struct walk *walk, struct catalogue *all, int from, int to,
                             struct error *error)
{
    const struct history *history = walk->tracker->history;
    for (int direction = to < from ? -1 : 1, i = from; i != to + direction; i += direction) {
        const char *hash = history_commit(history, i)->hash;
        walk->tracker->live.progress(phrase("building %.7s", hash), 0, (size_t)abs(to - from) + 1);
        const struct built *built = take(walk, hash, error);
        if (!built)
            return false;
        bool loads = built->library && !library_is_broken(built->library);
        for (guint k = 0; loads && k < built->library->entries->len; k++) {
            const struct catalogue_entry *entry = built->library->entries->pdata[k];
            add_name(all, entry->name, entry->method);
        }
        if (loads)
            return true;
        error_set(error, "no commit gives a library that loads; at %.12s, %s", hash,
                  built->library ? library_kernel(built->library, "")->description : built->reason);
    }
    return history->timelines->len > 0;
}

/* The kernels at either end of the range, and those that the history has followed so far. */
static struct catalogue *list_kernels(struct walk *walk, struct error *error)
{
    struct tracker *tracker = walk->tracker;
    struct history *history = tracker->history;
    g_autoptr(Catalogue) all = catalogue_empty();
    bool seen = false;
    for (guint i = 0; i < history->timelines->len; i++) {
        const struct timeline *timeline = history->timelines->pdata[i];
        const struct reading *end = timeline_find(timeline, tracker->search.last);
        seen |= end && end->status != COMMIT_UNBUILDABLE;
        add_name(all, timeline->keys.kernel,
                 timeline->keys.method == method_name(SKINLAB_METHOD_LINEAR)
                     ? SKINLAB_METHOD_LINEAR
                     : SKINLAB_METHOD_DUAL_QUATERNION);
    }
    g_autoptr(cJSON) plan = plan_to_json(tracker->live.plan);
    g_autofree char *text = cJSON_PrintUnformatted(plan);
    seen &= history->selection == short_digest(text);
    history->selection = short_digest(text);
    int first = history_find(history, tracker->search.first),
        last = history_find(history, tracker->search.last);
    return seen || (add_names_of_end(walk, all, last, first, error) &&
                    add_names_of_end(walk, all, first, last, error))
               ? g_steal_pointer(&all)
               : NULL;
}

/* An array of struct planned_case for each group. Each case gets its timeline. */
static GPtrArray *plan_cases(struct tracker *tracker, const GPtrArray *groups,
                             const struct catalogue *all, struct error *error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < groups->len; i++) {
        GArray *planned = group_cases(groups->pdata[i], all, tracker->live.topology, error);
        if (!planned)
            return NULL;
        g_ptr_array_add(cases, planned);
        tracker->search.cases += planned->len;
        for (guint c = 0; c < planned->len; c++)
            history_timeline(tracker->history,
                             &g_array_index(planned, struct planned_case, c).keys);
    }
    return g_steal_pointer(&cases);
}

static const char *name_cpu(const struct topology *topology)
{
    g_autoptr(cJSON) machine = machine_json(topology);
    const cJSON *cpu = member_of(machine, "cpu");
    const char *generation = member_text(cpu, "generation");
    return phrase(*generation ? "%s (%s)" : "%s", member_text(cpu, "model"), generation);
}

/* A build may change with the project, but the old one's figures are no answer about the new. */
static bool check_recipe(struct tracker *tracker, struct error *error)
{
    struct history *history = tracker->history;
    const char *recipe = recipe_digest(&tracker->shelf->recipe, "");
    for (guint i = 0; history->recipe != recipe && i < history->timelines->len; i++) {
        const struct reading *end =
            timeline_find(history->timelines->pdata[i], tracker->search.last);
        if (end && end->status != COMMIT_UNBUILDABLE)
            return FAIL(error, "%s has %.12s from another --build or --artifact: name a new file",
                        tracker->path, tracker->search.last);
    }
    history->recipe = recipe;
    return true;
}

bool tracker_run(struct tracker *tracker, struct error *error)
{
    struct walk walk = {tracker, .cpu = name_cpu(tracker->live.topology)};
    g_autoptr(GPtrArray) groups = plan_groups(tracker->live.plan, error);
    if (!groups || !check_recipe(tracker, error) ||
        !live_check_groups(groups, tracker->live.plan, error))
        return false;
    g_autoptr(Catalogue) all = list_kernels(&walk, error);
    g_autoptr(GPtrArray) cases = all ? plan_cases(tracker, groups, all, error) : NULL;
    if (!cases)
        return false;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    tracker->search.tried = tried;
    tracker->history->partial = true;
    bool fine = true;
    for (guint i = 0; fine && i < groups->len; i++) {
        const GArray *planned = cases->pdata[i];
        walk.group = groups->pdata[i];
        for (guint c = 0; fine && c < planned->len; c++)
            fine = walk_case(&walk, &g_array_index(planned, struct planned_case, c), error);
        g_clear_pointer(&walk.data, job_data_free);
    }
    tracker->history->partial = !fine;
    return history_save(tracker->history, tracker->path, error) && (fine || watchdog_interrupted());
}
