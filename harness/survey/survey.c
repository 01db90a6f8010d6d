/* survey.json, and the lock on its folder. */
#include "harness/survey/survey.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/results/results.h"
#include "support/guard.h"
#include "support/json_file.h"
#include "support/text.h"

const char *const via_names[] = {"local", "slurm", "parallel", NULL};

static const char *text_at(const cJSON *json, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(json, key));
    return text ? text : "";
}

static double number_at(const cJSON *json, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(json, key));
}

static bool from_json(struct survey *survey, cJSON *json, struct error *error)
{
    if (number_at(json, "format") != SURVEY_FORMAT)
        return FAIL(error, "this skinlab reads surveys of \"format\" %d only", SURVEY_FORMAT);
    survey->id = g_intern_string(text_at(json, "id"));
    survey->split = cJSON_IsTrue(cJSON_GetObjectItem(json, "split"));
    survey->plan = cJSON_DetachItemFromObject(json, "plan");
    while (via_names[survey->via] && strcmp(via_names[survey->via], text_at(json, "via")) != 0)
        survey->via++;
    double shards = number_at(json, "shards");
    if (!g_uuid_string_is_valid(survey->id) || !via_names[survey->via] || !survey->plan ||
        !(shards >= 1 && shards <= MOST_SHARDS))
        return FAIL(error, "one of \"id\", \"via\", \"shards\" and \"plan\" is missing or damaged");
    survey->shard_count = (size_t)shards;
    const cJSON *host;
    cJSON_ArrayForEach (host, cJSON_GetObjectItem(json, "hosts")) {
        double price = number_at(host, "price_per_hour");
        if (!hosts_add(survey->hosts, text_at(host, "host"), text_at(host, "label"),
                       price > 0 ? price : 0, error))
            return false;
    }
    return true;
}

static cJSON *to_json(const struct survey *survey)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "format", SURVEY_FORMAT);
    cJSON_AddStringToObject(json, "id", survey->id);
    cJSON_AddStringToObject(json, "via", via_names[survey->via]);
    cJSON_AddBoolToObject(json, "split", survey->split);
    cJSON_AddNumberToObject(json, "shards", (double)survey->shard_count);
    cJSON *hosts = cJSON_AddArrayToObject(json, "hosts");
    for (guint i = 0; i < survey->hosts->len; i++) {
        const struct host *host = &g_array_index(survey->hosts, struct host, i);
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddStringToObject(entry, "host", host->login);
        cJSON_AddStringToObject(entry, "label", host->label);
        if (host->price > 0)
            cJSON_AddNumberToObject(entry, "price_per_hour", host->price);
        cJSON_AddItemToArray(hosts, entry);
    }
    cJSON_AddItemReferenceToObject(json, "plan", survey->plan);
    return json;
}

static bool read_folder(struct survey *survey, struct error *error)
{
    const char *path = phrase("%s/survey.json", survey->folder);
    guard_allow_update(path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *id = g_uuid_string_random();
        survey->id = g_intern_string(id);
        g_autoptr(GDir) folder = g_dir_open(survey->folder, 0, NULL);
        return !folder || !g_dir_read_name(folder) ||
               FAIL(error, "%s holds other files and no survey.json; name a new folder",
                    survey->folder);
    }
    g_autoptr(cJSON) json = json_read_file(path, error);
    return json && (from_json(survey, json, error) || error_prefix(error, "%s", path));
}

struct survey *survey_open(const char *folder, struct error *error)
{
    g_autoptr(Survey) survey = g_new0(struct survey, 1);
    survey->folder = g_intern_string(folder);
    survey->lock = -1;
    survey->hosts = g_array_new(FALSE, FALSE, sizeof(struct host));
    return read_folder(survey, error) ? g_steal_pointer(&survey) : NULL;
}

void survey_free(struct survey *survey)
{
    if (!survey)
        return;
    if (survey->lock >= 0)
        close(survey->lock);
    survey_forget_teams(survey);
    cJSON_Delete(survey->plan);
    g_array_unref(survey->hosts);
    g_free(survey);
}

bool make_folder(const char *path, struct error *error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           FAIL(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}

/* Some cluster file systems have no locks, which is no reason to refuse. */
static bool lock_is_taken(int folder, int kind)
{
    return flock(folder, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

bool survey_claim(struct survey *survey, struct error *error)
{
    if (!make_folder(survey->folder, error))
        return false;
    survey->lock = open(survey->folder, O_RDONLY | O_CLOEXEC);
    if (lock_is_taken(survey->lock, LOCK_EX))
        return FAIL(error, "the survey in %s is running already", survey->folder);
    g_autoptr(cJSON) json = to_json(survey);
    return json_write_file(phrase("%s/survey.json", survey->folder), json, error);
}

bool survey_is_running(const struct survey *survey)
{
    int folder = survey->lock >= 0 ? -1 : open(survey->folder, O_RDONLY | O_CLOEXEC);
    if (folder < 0)
        return false;
    bool running = lock_is_taken(folder, LOCK_SH);
    close(folder);
    return running;
}
