/* From shards to one result file per machine. */
#include "harness/results/results.h"
#include "harness/survey/survey.h"
#include "support/text.h"

static void describe_host(struct results *results, const struct survey *survey,
                          const struct team *team, const char *name)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "split",
                          team->hosts->len > 1 || (!team->hosts->len && survey->via == VIA_SLURM));
    for (guint i = 0; i < team->hosts->len; i++) {
        const struct host *host = &g_array_index(team->hosts, struct host, i);
        if (host->name == name && host->price > 0)
            cJSON_AddNumberToObject(json, "price_per_hour", host->price);
    }
    results_set_info(results, "survey", json);
    if (*team->label)
        results_set_info(results, "label", cJSON_CreateString(team->label));
    results_set_info(results, "partial", cJSON_CreateBool(team->shards_done < team->shard_count));
}

/* Merges the shards from `first` on that have its host and its kind of machine, and marks them. */
static struct results *merge_alike(const struct team *team, size_t first, bool *merged,
                                   warning_sink *warn, struct error *error)
{
    const char *host = team->shards[first].host;
    g_autoptr(Results) all = results_create();
    for (size_t i = first; i < team->shard_count; i++) {
        const struct shard *shard = &team->shards[i];
        if (merged[i] || shard->host != host)
            continue;
        struct results *part = results_read(shard->file, error);
        if (!part)
            return NULL;
        struct error difference;
        merged[i] = results_merge(all, part, &difference);
        if (!merged[i])
            warn("host %s changed, so shard %zu goes in a file apart: %s", host, i + 1,
                 difference.message);
    }
    return g_steal_pointer(&all);
}

static bool merge_team(const struct survey *survey, const struct team *team, GHashTable *taken,
                       warning_sink *warn, struct error *error)
{
    const char *folder = phrase("%s/results", survey->folder);
    g_autofree bool *merged = g_new0(bool, team->shard_count);
    for (size_t i = 0; i < team->shard_count; i++) {
        const char *host = team->shards[i].host;
        if (!host || merged[i])
            continue;
        g_autoptr(Results) results = merge_alike(team, i, merged, warn, error);
        if (!results || !make_folder(folder, error))
            return false;
        describe_host(results, survey, team, host);
        const char *path = phrase("%s/%s.json", folder, host);
        for (int n = 2; !g_hash_table_add(taken, (void *)path); n++)
            path = phrase("%s/%s~%d.json", folder, host, n);
        if (!results_write(results, path, error))
            return false;
    }
    return true;
}

bool survey_merge(const struct survey *survey, warning_sink *warn, struct error *error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < survey->team_count; i++)
        if (!merge_team(survey, &survey->teams[i], taken, warn, error))
            return false;
    return true;
}
