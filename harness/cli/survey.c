#include <stdio.h>

#include "datasets/dataset.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/plan/group.h"
#include "harness/survey/dispatch.h"
#include "harness/survey/kit.h"
#include "harness/survey/process.h"
#include "harness/survey/slurm.h"
#include "support/watchdog.h"

/* Enough that a failure loses little and that a split evens out; each costs a second or two. */
#define USUAL_SHARDS 16
#define SHARDS_PER_HOST 4

struct request {
    char *via, *hosts, *shards;
    gboolean split;
    struct selection selection;
};

static const char *shard_state(const struct shard *shard, bool running)
{
    return shard->file ? "done" : shard->log && !running ? "failed" : "pending";
}

static cJSON *status_json(const struct survey *survey, bool running)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddBoolToObject(json, "running", running);
    cJSON *list = cJSON_AddArrayToObject(json, "shards");
    for (struct team *team = survey->teams; team < survey->teams + survey->team_count; team++) {
        for (size_t i = 0; i < team->shard_count; i++) {
            const struct shard *shard = &team->shards[i];
            cJSON *entry = cJSON_CreateObject();
            cJSON_AddStringToObject(entry, "team", team->name);
            cJSON_AddNumberToObject(entry, "shard", (double)i + 1);
            cJSON_AddStringToObject(entry, "state", shard_state(shard, running));
            cJSON_AddBoolToObject(entry, "finding", shard->finding);
            cJSON_AddBoolToObject(entry, "out_of_memory", shard->starved);
            if (shard->host)
                cJSON_AddStringToObject(entry, "host", shard->host);
            if (shard->log)
                cJSON_AddStringToObject(entry, "log", shard->log);
            cJSON_AddItemToArray(list, entry);
        }
    }
    return json;
}

static const char *shard_trouble(const struct shard *shard, bool running)
{
    if (shard->finding)
        return "found a kernel that is wrong, crashed or hung";
    if (shard->starved)
        return "lacks cases in which memory ran out";
    return strcmp(shard_state(shard, running), "failed") == 0 ? "failed or was killed" : NULL;
}

static void print_status(const struct survey *survey, bool running)
{
    size_t done = 0, total = survey->team_count * survey->shard_count;
    for (struct team *team = survey->teams; team < survey->teams + survey->team_count; team++) {
        done += team->shards_done;
        printf("%s: %zu of %zu shards done\n", team->name, team->shards_done, team->shard_count);
        for (size_t i = 0; i < team->shard_count; i++) {
            const struct shard *shard = &team->shards[i];
            if (shard_trouble(shard, running))
                printf("  shard %zu %s; see %s\n", i + 1, shard_trouble(shard, running),
                       shard->log ? shard->log : shard->file);
        }
    }
    const char *folder = quoted(survey->folder);
    if (running)
        printf("Running: %zu of %zu shards are left.\n", total - done, total);
    else if (done < total)
        printf("To run the %zu left: skinlab survey run %s\n", total - done, folder);
    else
        printf("Complete. Next: skinlab report %s/results/*.json -o %s/report\n", folder, folder);
}

static int show_status(const struct survey *survey, bool json)
{
    bool running = survey_is_running(survey);
    if (json)
        cli_print_json(status_json(survey, running));
    else
        print_status(survey, running);
    for (size_t t = 0; t < survey->team_count; t++)
        for (size_t i = 0; i < survey->shard_count; i++)
            if (shard_trouble(&survey->teams[t].shards[i], running))
                return EXIT_FINDING;
    return EXIT_FINE;
}

static int command_status(int argc, char **argv)
{
    gboolean json = FALSE;
    const GOptionEntry flags[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
                                  {0}};
    cli_parse(
        &(struct usage){"DIR", "Show which shards are done and which failed.", 1, 1, flags, NULL},
        &argc, &argv);
    struct error error;
    g_autoptr(Survey) survey = survey_open(argv[1], &error);
    if (!survey || !survey->plan)
        return cli_error("%s", survey ? "there is no survey in that folder" : error.message);
    survey_scan(survey);
    return show_status(survey, json);
}

static bool selects_anything(const struct selection *selection)
{
    for (int flag = 0; flag < SELECT_FLAG_COUNT; flag++)
        if (selection->values[flag])
            return true;
    return selection->scene;
}

static bool check_sources(const struct group *group, GHashTable *checked, struct error *error)
{
    for (guint i = 0; i < group->sources->len; i++) {
        const struct source *source = &g_array_index(group->sources, struct source, i);
        struct dataset_estimate estimate;
        if (g_hash_table_add(checked, (void *)source->name) &&
            !dataset_estimate(source->spec, (struct dataset_options){.clips = source->clips},
                              &estimate, error))
            return false;
    }
    return true;
}

/* Hosts need no compiler: they get the builds that were made here, which keep their names. */
static void use_builds(struct plan *plan, const struct catalogue *catalogue)
{
    g_autoptr(GStrvBuilder) libraries = g_strv_builder_new();
    for (guint i = 0; i < catalogue->entries->len; i++) {
        const struct catalogue_entry *entry = catalogue->entries->pdata[i];
        if (entry->plugin && entry->index == 0)
            g_strv_builder_add(libraries, entry->plugin);
    }
    g_strfreev(plan->plugins);
    plan->plugins = g_strv_builder_end(libraries);
    g_clear_pointer(&plan->compilers, g_strfreev);
    g_clear_pointer(&plan->flag_sets, g_strfreev);
}

/* What every host would refuse is refused here, once. Returns the number of groups, or 0. */
static size_t check_plan(struct plan *plan, struct error *error)
{
    g_autoptr(GPtrArray) groups = plan_groups(plan, error);
    g_autoptr(Catalogue) catalogue = groups ? catalogue_create(plan, cli_warn, error) : NULL;
    struct topology *topology = catalogue ? topology_load(error) : NULL;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    bool fine = topology;
    for (guint i = 0; fine && i < groups->len; i++) {
        g_autoptr(GArray) cases = group_cases(groups->pdata[i], catalogue, topology, error);
        fine = cases && check_sources(groups->pdata[i], checked, error);
    }
    topology_free(topology);
    if (fine)
        use_builds(plan, catalogue);
    return fine ? groups->len : 0;
}

/* Gives a new survey its plan, or checks that an old one has this plan. Returns the kit's inputs.
 */
static GHashTable *adopt_plan(struct survey *survey, struct request *request, struct error *error)
{
    char ***values = request->selection.values;
    if (!values[SELECT_DATASET] && !values[SELECT_PRESET] && !values[SELECT_PLAN])
        values[SELECT_PRESET] = g_strsplit("survey", ",", -1);
    g_autoptr(Plan) plan = plan_from_selection(&request->selection, error);
    size_t groups = plan ? check_plan(plan, error) : 0;
    g_autoptr(GHashTable) inputs = groups ? kit_gather(plan, error) : NULL;
    if (!inputs)
        return NULL;
    g_autoptr(cJSON) json = plan_to_json(plan);
    size_t usual = MAX(USUAL_SHARDS, survey->split ? SHARDS_PER_HOST * survey->hosts->len : 0);
    size_t shards = cli_count("--shards", request->shards, 1, MOST_SHARDS, MIN(usual, MOST_SHARDS));
    if (!survey->plan) {
        survey->plan = g_steal_pointer(&json);
        survey->shard_count = MIN(shards, groups);
    } else if (!cJSON_Compare(survey->plan, json, true)) {
        error_set(error,
                  "%s was started with another selection, or its files have changed; give no "
                  "selection to go on with it, or name a new folder",
                  survey->folder);
        return NULL;
    }
    return g_steal_pointer(&inputs);
}

static bool adopt_hosts(struct survey *survey, const struct request *request, struct error *error)
{
    if (request->via)
        survey->via = cli_choice("--via", request->via, via_names);
    if (request->hosts) {
        if (survey->plan && !survey->hosts->len)
            return FAIL(error, "%s was started without --hosts; name a new folder", survey->folder);
        GArray *hosts =
            (survey->via == VIA_SLURM ? slurm_parse_hosts : hosts_parse)(request->hosts, error);
        if (!hosts)
            return false;
        g_array_unref(survey->hosts);
        survey->hosts = hosts;
    }
    if (survey->plan && request->split && !survey->split)
        return FAIL(error, "%s was started without --split; name a new folder", survey->folder);
    survey->split |= request->split;
    return dispatch_check(survey, error);
}

static bool prepare(struct survey *survey, struct request *request, struct error *error)
{
    if (!adopt_hosts(survey, request, error))
        return false;
    if (survey->plan && request->shards)
        cli_warn("this survey keeps its %zu shards", survey->shard_count);
    g_autoptr(GHashTable) inputs = NULL;
    if (!survey->plan || selects_anything(&request->selection)) {
        inputs = adopt_plan(survey, request, error);
        if (!inputs)
            return false;
    }
    return survey_claim(survey, error) &&
           (!inputs || kit_exists(survey) || kit_write(survey, inputs, error));
}

static void print_progress(size_t done, size_t total)
{
    fprintf(stderr, "%zu of %zu shards\n", done, total);
}

static int run_survey(const char *folder, struct request *request)
{
    struct error error;
    g_autoptr(Survey) survey = survey_open(folder, &error);
    if (!survey || !prepare(survey, request, &error))
        return cli_error("%s", error.message);
    watchdog_catch_interrupts();
    survey_scan(survey);
    bool ran = dispatch_run(survey, (struct dispatch_listener){print_progress, cli_warn}, &error);
    if (!ran)
        cli_error("%s", error.message);
    survey_scan(survey);
    if (!survey_merge(survey, cli_warn, &error))
        return cli_error("%s", error.message);
    int code = show_status(survey, false);
    size_t measured = 0;
    for (struct team *team = survey->teams; team < survey->teams + survey->team_count; team++) {
        if (team->shards_done < team->shard_count)
            code = EXIT_FINDING;
        for (size_t i = 0; i < team->shard_count; i++)
            measured += team->shards[i].measured;
    }
    if (code == EXIT_FINE && measured == 0)
        code = cli_error("no case to run: every one was declined, on every host");
    return watchdog_interrupted() ? 128 + watchdog_interrupted() : ran ? code : EXIT_BAD_INPUT;
}

static int command_start(int argc, char **argv)
{
    struct request request = {0};
    const GOptionEntry flags[] = {
        {"via", 0, 0, G_OPTION_ARG_FILENAME, &request.via, "local, slurm or parallel (over ssh)",
         "HOW"},
        {"hosts", 0, 0, G_OPTION_ARG_FILENAME, &request.hosts,
         "Hosts between commas, or a CSV file of host, label and hourly price", "LIST"},
        {"split", 0, 0, G_OPTION_ARG_NONE, &request.split,
         "Divide the plan among the hosts that share a label; otherwise each runs all of it", NULL},
        {"shards", 0, 0, G_OPTION_ARG_FILENAME, &request.shards,
         "Cut the plan into at most this many parts", "N"},
        {0},
    };
    cli_parse(&(struct usage){"DIR [--via HOW] [--hosts LIST] [SELECTION]",
                              "Run a plan on many machines, or what is missing of one begun in "
                              "DIR. The default is --preset survey.",
                              1, 1, flags, selection_flags(&request.selection)},
              &argc, &argv);
    int code = run_survey(argv[1], &request);
    selection_clear(&request.selection);
    g_free(request.via);
    g_free(request.hosts);
    g_free(request.shards);
    return code;
}

int command_survey(int argc, char **argv)
{
    static const struct command commands[] = {
        {"run", "Run a plan on many machines, or what is missing of it", command_start},
        {"status", "Show which shards are done and which failed", command_status},
        {0},
    };
    return cli_dispatch(commands, argc, argv);
}
