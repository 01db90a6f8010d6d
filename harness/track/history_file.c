#include "harness/track/history_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/compare/comparison_json.h"
#include "harness/results/fields.h"
#include "harness/track/trend.h"
#include "support/json_file.h"
#include "support/json_values.h"
#include "support/path.h"

static cJSON *add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void write_link(cJSON *object, const char *key, const struct link *link)
{
    if (!link->base)
        return;
    cJSON *json = cJSON_AddObjectToObject(object, key);
    cJSON_AddStringToObject(json, "commit", link->base);
    cJSON_AddStringToObject(json, "verdict", verdict_names[link->verdict]);
    if (*link->reason)
        cJSON_AddStringToObject(json, "reason", link->reason);
    interval_to_json(link->change, "change_percent", "", json);
    figure_write(json, "rare_percent", link->rare);
    if (!isnan(link->threshold))
        cJSON_AddNumberToObject(json, "threshold_percent", link->threshold);
    cJSON_AddStringToObject(json, "cpu", link->cpu);
}

static void write_reading(cJSON *json, const struct commit *commit, const struct level *level)
{
    const struct reading *reading = level->reading;
    cJSON_AddStringToObject(json, "commit", commit->hash);
    cJSON_AddStringToObject(json, "status", commit_status_names[reading->status]);
    interval_to_json(level->total, "change_percent", "", json);
    cJSON_AddBoolToObject(json, "other_cpu", level->other_cpu);
    figure_write(json, "instructions_per_vertex", reading->instructions);
    write_link(json, "anchor", &reading->anchor);
    write_link(json, "previous", &reading->previous);
    cJSON_AddNumberToObject(json, "time", reading->time);
}

static void write_step(cJSON *json, const struct history *history, int index,
                       const struct level *level)
{
    const struct commit *commit = history_commit(history, index);
    const struct commit *previous = history_commit(history, level->previous);
    cJSON_AddStringToObject(json, "commit", commit->hash);
    cJSON_AddStringToObject(json, "subject", commit->subject);
    cJSON_AddStringToObject(json, "after", previous->hash);
    cJSON_AddNumberToObject(json, "candidates", commit->position - previous->position);
    interval_to_json(level->step, "change_percent", "", json);
}

static void write_timeline(cJSON *json, const struct history *history,
                           const struct timeline *timeline)
{
    g_auto(Trend) trend = trend_of(history, timeline);
    case_keys_to_json(&timeline->keys, json);
    struct standing standing = trend_standing(&trend, trend.count - 1);
    cJSON_AddStringToObject(json, "verdict", verdict_names[standing.link.verdict]);
    cJSON_AddBoolToObject(json, "accepted", standing.accepted);
    interval_to_json(trend.total, "total_percent", "total_", json);
    interval_to_json(trend.drift, "drift_percent", "drift_", json);
    cJSON *steps = cJSON_AddArrayToObject(json, "steps");
    cJSON *unclear = cJSON_AddArrayToObject(json, "unclear");
    cJSON *readings = cJSON_AddArrayToObject(json, "commits");
    for (int i = 0; i < trend.count; i++) {
        const struct level *level = &trend.levels[i];
        if (level->reading)
            write_reading(add_object(readings), history_commit(history, i), level);
        if (level->step_verdict < VERDICT_SAME)
            write_step(add_object(level_is_step(level) ? steps : unclear), history, i, level);
    }
}

cJSON *history_to_json(const struct history *history)
{
    int count = (int)history->commits->len;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", HISTORY_FORMAT);
    cJSON_AddStringToObject(json, "kind", "history");
    cJSON_AddStringToObject(json, "outcome", outcome_names[history_outcome(history, count - 1)]);
    cJSON_AddBoolToObject(json, "partial", history->partial);
    cJSON_AddNumberToObject(json, "threshold_percent", history->threshold);
    cJSON_AddStringToObject(json, "selection", history->selection);
    cJSON_AddStringToObject(json, "recipe", history->recipe);
    cJSON *commits = cJSON_AddArrayToObject(json, "commits");
    for (int i = 0; i < count; i++) {
        const struct commit *commit = history_commit(history, i);
        cJSON *entry = add_object(commits);
        cJSON_AddStringToObject(entry, "commit", commit->hash);
        cJSON_AddStringToObject(entry, "subject", commit->subject);
        cJSON_AddStringToObject(entry, "date", commit->date);
        cJSON_AddNumberToObject(entry, "position", commit->position);
        cJSON_AddBoolToObject(entry, "accepted", commit->accepted);
    }
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");
    for (guint i = 0; i < history->timelines->len; i++)
        write_timeline(add_object(cases), history, history->timelines->pdata[i]);
    return json;
}

/* It goes to git, and into the name of a folder. */
static bool read_hash(const cJSON *object, const char **hash, struct error *error)
{
    *hash = member_text(object, "commit");
    size_t length = strlen(*hash);
    return (length >= 40 && strspn(*hash, "0123456789abcdef") == length) ||
           FAIL(error, "\"commit\" must be a full hash, not \"%.64s\"", *hash);
}

static bool read_link(const cJSON *json, struct link *link, struct error *error)
{
    if (!json)
        return true;
    *link = (struct link){
        .change = interval_from_json(json, "change_percent", ""),
        .reason = member_text(json, "reason"),
        .cpu = member_text(json, "cpu"),
        .rare = member_number(json, "rare_percent"),
        .threshold = member_number(json, "threshold_percent"),
    };
    return read_hash(json, &link->base, error) && verdict_from_json(json, &link->verdict, error);
}

static bool read_reading(const cJSON *json, struct timeline *timeline, struct error *error)
{
    const char *hash;
    if (!read_hash(json, &hash, error))
        return false;
    int status = json_find_word(commit_status_names, member_text(json, "status"));
    if (status < 0)
        return FAIL(error, "\"status\" must be %s", json_list_words(commit_status_names).text);
    struct reading *reading = timeline_reading(timeline, hash);
    reading->status = status;
    reading->instructions = member_number(json, "instructions_per_vertex");
    reading->time = fmax(0, member_number(json, "time"));
    return read_link(member_of(json, "anchor"), &reading->anchor, error) &&
           read_link(member_of(json, "previous"), &reading->previous, error);
}

static bool read_commit(const cJSON *json, struct history *history, struct error *error)
{
    struct commit commit = {NULL, member_text(json, "subject"), member_text(json, "date"),
                            .accepted = cJSON_IsTrue(member_of(json, "accepted"))};
    int count = (int)history->commits->len;
    int64_t position,
        least = count ? history_commit(history, count - 1)->position + 1 : -G_MAXINT / 4;
    if (!read_hash(json, &commit.hash, error) ||
        !json_integer(member_of(json, "position"), "\"position\"", least, G_MAXINT / 4, &position,
                      error))
        return false;
    if (history_find(history, commit.hash) >= 0)
        return FAIL(error, "%.12s is listed twice", commit.hash);
    commit.position = (int)position;
    g_array_append_val(history->commits, commit);
    return true;
}

bool json_is_history(const cJSON *json)
{
    return g_str_equal(member_text(json, "kind"), "history");
}

static bool read_history(const cJSON *json, struct history *history, struct error *error)
{
    if (!json_is_history(json))
        return FAIL(error, "it is not a history that skinlab track wrote");
    if (member_number(json, "format") != HISTORY_FORMAT)
        return FAIL(error, "this skinlab reads only histories of format %d", HISTORY_FORMAT);
    history->threshold = member_number(json, "threshold_percent");
    history->selection = member_text(json, "selection");
    history->recipe = member_text(json, "recipe");
    history->partial = cJSON_IsTrue(member_of(json, "partial"));
    const cJSON *commits = member_of(json, "commits"), *cases = member_of(json, "cases"), *entry,
                *reading;
    if (!cJSON_IsArray(commits) || !commits->child || !cJSON_IsArray(cases) ||
        !(history->threshold >= 0))
        return FAIL(error, "a history needs \"commits\", \"cases\" and \"threshold_percent\"");
    cJSON_ArrayForEach (entry, commits) {
        if (!read_commit(entry, history, error))
            return error_prefix(error, "commit %u", history->commits->len + 1);
    }
    cJSON_ArrayForEach (entry, cases) {
        struct case_keys keys;
        if (!fields_read(key_fields, &keys, entry, error))
            return error_prefix(error, "case %u", history->timelines->len + 1);
        struct timeline *timeline = history_timeline(history, &keys);
        cJSON_ArrayForEach (reading, member_of(entry, "commits")) {
            if (!read_reading(reading, timeline, error))
                return error_prefix(error, "%s", keys.name);
        }
    }
    return true;
}

struct history *history_from_json(const cJSON *json, struct error *error)
{
    g_autoptr(History) history = history_create();
    return read_history(json, history, error) ? g_steal_pointer(&history) : NULL;
}

struct history *history_read(const char *path, struct error *error)
{
    struct stat file;
    if (stat(path, &file) != 0 ? errno == ENOENT : S_ISREG(file.st_mode) && file.st_size == 0)
        return history_create();
    g_autoptr(cJSON) json = json_read_file(path, error);
    struct history *history = json ? history_from_json(json, error) : NULL;
    if (json && !history)
        error_prefix(error, "%s", path);
    return history;
}

static bool merge_and_write(struct history *history, const char *path, struct error *error)
{
    g_autoptr(History) stored = history_read(path, error);
    if (!stored || !history_merge(history, stored, error))
        return false;
    g_autoptr(cJSON) json = history_to_json(history);
    return json_write_file(path, json, error);
}

/* The lock is on the folder, since the file is replaced. */
bool history_save(struct history *history, const char *path, struct error *error)
{
    g_autofree char *target = path_follow_links(path);
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    bool saved = lock >= 0 && flock(lock, LOCK_EX) == 0
                     ? merge_and_write(history, path, error)
                     : FAIL(error, "cannot lock %s: %s", folder, g_strerror(errno));
    if (lock >= 0)
        close(lock);
    return saved;
}
