/* Who runs what, and what is done: shards/TEAM/ holds K.HOST.json and K.log for each shard K. */
#include <glib/gstdio.h>

#include "harness/results/results.h"
#include "harness/survey/survey.h"
#include "support/text.h"

/* A label is any text, and a team's name goes into paths and shell commands. */
static const char *name_from_label(const char *label)
{
    if (!*label)
        return phrase("all");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, label, -1);
    g_autofree char *plain = g_strndup(label, 40);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return phrase("%s-%.8s", plain, hash);
}

/* `host` is NULL for the team that has whichever nodes Slurm gives it. */
static void join_team(struct survey *survey, const struct host *host)
{
    const char *label = host ? host->label : "";
    const char *name = host && !survey->split ? host->name : name_from_label(label);
    struct team *team = survey->teams, *end = team + survey->team_count;
    while (team < end && team->name != name)
        team++;
    if (team == end)
        survey->teams[survey->team_count++] =
            (struct team){.name = name,
                          .folder = phrase("%s/shards/%s", survey->folder, name),
                          .label = label,
                          .hosts = g_array_new(FALSE, FALSE, sizeof *host),
                          .shards = g_new0(struct shard, survey->shard_count),
                          .shard_count = survey->shard_count};
    if (host)
        g_array_append_vals(team->hosts, host, 1);
}

/* The number of the shard that a file belongs to, or 0. */
static size_t shard_number(const struct team *team, const char *name)
{
    char *rest;
    guint64 number = g_ascii_strtoull(name, &rest, 10);
    return number <= team->shard_count && *rest == '.' ? number : 0;
}

static void take_if_whole(struct shard *shard, const char *path, const char *rest)
{
    struct error ignored;
    g_autoptr(Results) results = results_read(path, &ignored);
    if (!results || cJSON_IsTrue(results_info(results, "partial")))
        return;
    shard->file = path;
    shard->host = phrase("%.*s", (int)(strlen(rest) - strlen(".json")), rest);
    shard->measured = results->cases->len;
    for (guint i = 0; i < results->skipped->len; i++) {
        const struct result_case *result = results->skipped->pdata[i];
        shard->finding |= status_is_finding(result->status);
        shard->starved |= result->status == STATUS_FAILED;
    }
}

static void scan_team(struct team *team)
{
    g_autoptr(GDir) folder = g_dir_open(team->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        size_t number = shard_number(team, name);
        if (!number)
            continue;
        struct shard *shard = &team->shards[number - 1];
        const char *rest = strchr(name, '.') + 1;
        const char *path = phrase("%s/%s", team->folder, name);
        if (strcmp(rest, "log") == 0)
            shard->log = path;
        else if (!shard->file && g_str_has_suffix(rest, ".json"))
            take_if_whole(shard, path, rest);
    }
    /* Of a shard that never reached a host, only the scheduler can tell. */
    const char *log = phrase("%s/" SCHEDULER_LOG, team->folder);
    GStatBuf status;
    bool told = g_stat(log, &status) == 0 && status.st_size > 0;
    for (struct shard *shard = team->shards; shard < team->shards + team->shard_count; shard++) {
        team->shards_done += shard->file != NULL;
        if (told && !shard->log)
            shard->log = log;
    }
}

void survey_forget_teams(struct survey *survey)
{
    for (; survey->team_count; survey->team_count--) {
        g_free(survey->teams[survey->team_count - 1].shards);
        g_array_unref(survey->teams[survey->team_count - 1].hosts);
    }
    g_free(survey->teams);
}

void survey_scan(struct survey *survey)
{
    survey_forget_teams(survey);
    survey->teams = g_new(struct team, survey->hosts->len + 1);
    if (survey->hosts->len == 0)
        join_team(survey, NULL);
    for (guint i = 0; i < survey->hosts->len; i++)
        join_team(survey, &g_array_index(survey->hosts, struct host, i));
    for (size_t i = 0; i < survey->team_count; i++)
        scan_team(&survey->teams[i]);
}

size_t team_count_files(const struct team *team)
{
    size_t count = 0;
    g_autoptr(GDir) folder = g_dir_open(team->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        count += shard_number(team, name) && g_str_has_suffix(name, ".json");
    return MIN(count, team->shard_count);
}

bool team_clear_unfinished(const struct team *team, struct error *error)
{
    g_autoptr(GDir) folder = g_dir_open(team->folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        size_t number = shard_number(team, name);
        if (number ? !team->shards[number - 1].file : strcmp(name, SCHEDULER_LOG) == 0)
            g_remove(phrase("%s/%s", team->folder, name));
    }
    return make_folder(team->folder, error);
}
