/* Who runs what, and what is done: shards/TEAM/ holds K.HOST.json and K.log for each shard K. */
#include <glib/gstdio.h>

#include "harness/results/results.h"
#include "harness/survey/survey.h"

static void team_free(void *pointer)
{
    struct team *team = pointer;
    for (size_t i = 0; i < team->shard_count; i++) {
        g_free(team->shards[i].file);
        g_free(team->shards[i].host);
        g_free(team->shards[i].log);
    }
    g_free(team->shards);
    g_array_unref(team->hosts);
    g_free(team->folder);
    g_free(team->name);
    g_free(team);
}

/* A label is any text, and a team's name goes into paths and shell commands. */
static char *name_from_label(const char *label)
{
    if (!*label)
        return g_strdup("all");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, label, -1);
    g_autofree char *plain = g_strndup(label, 40);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strdup_printf("%s-%.8s", plain, hash);
}

/* `host` is NULL for the team that has whichever nodes Slurm gives it. */
static void join_team(struct survey *survey, const struct host *host)
{
    const char *label = host ? host->label : "";
    g_autofree char *name = host && !survey->split ? g_strdup(host->name) : name_from_label(label);
    struct team *team = NULL;
    for (guint i = 0; i < survey->teams->len; i++)
        if (strcmp(((struct team *)survey->teams->pdata[i])->name, name) == 0)
            team = survey->teams->pdata[i];
    if (!team) {
        team = g_new(struct team, 1);
        *team = (struct team){.name = g_strdup(name),
                              .folder = g_build_filename(survey->folder, "shards", name, NULL),
                              .label = label,
                              .hosts = g_array_new(FALSE, FALSE, sizeof *host),
                              .shards = g_new0(struct shard, survey->shard_count),
                              .shard_count = survey->shard_count};
        g_ptr_array_add(survey->teams, team);
    }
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

static void take_if_whole(struct shard *shard, const char *path, const char *host_and_suffix)
{
    struct error ignored;
    g_autoptr(Results) results = results_read(path, &ignored);
    if (!results || cJSON_IsTrue(results_info(results, "partial")))
        return;
    shard->file = g_strdup(path);
    shard->host = g_strndup(host_and_suffix, strlen(host_and_suffix) - strlen(".json"));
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
        g_autofree char *path = g_build_filename(team->folder, name, NULL);
        if (!shard->log && strcmp(rest, "log") == 0)
            shard->log = g_steal_pointer(&path);
        else if (!shard->file && g_str_has_suffix(rest, ".json"))
            take_if_whole(shard, path, rest);
    }
    /* Of a shard that never reached a host, only the scheduler can tell. */
    g_autofree char *log = g_build_filename(team->folder, SCHEDULER_LOG, NULL);
    GStatBuf status;
    if (g_stat(log, &status) == 0 && status.st_size > 0)
        for (size_t i = 0; i < team->shard_count; i++)
            if (!team->shards[i].log)
                team->shards[i].log = g_strdup(log);
}

void survey_scan(struct survey *survey)
{
    if (survey->teams)
        g_ptr_array_unref(survey->teams);
    survey->teams = g_ptr_array_new_with_free_func(team_free);
    if (survey->hosts->len == 0)
        join_team(survey, NULL);
    for (guint i = 0; i < survey->hosts->len; i++)
        join_team(survey, &g_array_index(survey->hosts, struct host, i));
    for (guint i = 0; i < survey->teams->len; i++)
        scan_team(survey->teams->pdata[i]);
}

size_t team_shards_done(const struct team *team)
{
    size_t done = 0;
    for (size_t i = 0; i < team->shard_count; i++)
        done += team->shards[i].file != NULL;
    return done;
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
        g_autofree char *path = g_build_filename(team->folder, name, NULL);
        if (number ? !team->shards[number - 1].file : strcmp(name, SCHEDULER_LOG) == 0)
            g_remove(path);
    }
    return make_folder(team->folder, error);
}
