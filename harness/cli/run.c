#include <signal.h>
#include <stdio.h>

#include "datasets/dataset.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep/driver.h"
#include "harness/cli/sweep/table.h"
#include "harness/plan/paths.h"
#include "harness/platform/noise.h"
#include "harness/run/context.h"
#include "harness/run/rating.h"
#include "rigging/check/check.h"
#include "support/clock.h"
#include "support/guard.h"
#include "support/output_file.h"

/* How often the file is brought up to date, so that --resume follows even a power cut. */
#define CHECKPOINT_SECONDS 5

/* Checking a rig means reading it once more, with its triangles. */
#define MOST_CHECKED_VERTICES 200000

#define MOST_CREDIBLE_FRACTION 1.05

struct rated_case {
    const struct job *job;
    struct result_case *result;
};

struct run {
    struct selection selection;
    char *output, *label, *baseline, *repeat, *shard, *memory;
    gboolean resume, no_limits;

    struct plan *plan;
    struct results *earlier; /* what --repeat or --resume read */
    struct sweep sweep;
    struct results *results;
    struct table_style style;
    struct limits *limits; /* NULL under --no-limits */
    GArray *rated;         /* of struct rated_case */
    struct noise noise;    /* at the last save */
    double saved_at;
};

static bool has_sweep_flags(const struct selection *selection)
{
    for (int flag = 0; flag < SELECT_FLAG_COUNT; flag++)
        if (selection->values[flag])
            return true;
    return selection->scene;
}

/* Beside --repeat, --dataset, --clips and --plugin say where the recorded ones are now. */
static struct plan *recall_plan(struct run *run, const struct results *results, struct error *error)
{
    char ***values = run->selection.values;
    if (values[SELECT_PLAN] || values[SELECT_PRESET]) {
        error_set(error, "it brings its own plan: leave out --plan and --preset");
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const enum selection_flag path_flags[] = {SELECT_DATASET, SELECT_CLIPS, SELECT_PLUGIN};
    for (size_t i = 0; i < G_N_ELEMENTS(path_flags); i++) {
        g_auto(GStrv) paths = g_steal_pointer(&values[path_flags[i]]);
        if (paths)
            g_strv_builder_addv(builder, (const char **)paths);
    }
    g_auto(GStrv) places = g_strv_builder_end(builder);
    g_autoptr(Plan) plan =
        plan_recall(results_info(results, "selection"), (const char *const *)places, error);
    return plan && plan_override(plan, &run->selection, error) ? g_steal_pointer(&plan) : NULL;
}

/* The shard that a file holds is part of its plan. */
static bool plan_from_results(struct run *run, const char *path, const struct results *results,
                              struct error *error)
{
    if (!run->shard)
        run->shard = g_strdup(cJSON_GetStringValue(results_info(results, "shard")));
    run->plan = recall_plan(run, results, error);
    return run->plan || error_prefix(error, "%s", path);
}

static bool choose_plan(struct run *run, struct error *error)
{
    if (run->resume && !run->output)
        return FAIL(error, "--resume goes on with the file that -o names: give -o FILE");
    run->resume = run->resume && g_file_test(run->output, G_FILE_TEST_EXISTS);
    if (run->resume)
        guard_allow_update(run->output);
    if (run->resume && !(run->results = results_read(run->output, error)))
        return false;
    if (run->repeat) {
        run->earlier = results_read(run->repeat, error);
        return run->earlier && plan_from_results(run, run->repeat, run->earlier, error);
    }
    if (run->resume && !has_sweep_flags(&run->selection))
        return plan_from_results(run, run->output, run->results, error);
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

static bool check_baseline(const struct run *run, struct error *error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) valid = g_string_new(NULL);
    for (guint i = 0; run->baseline && i < run->sweep.steps->len; i++) {
        const GArray *cases = g_array_index(run->sweep.steps, struct step, i).cases;
        for (guint c = 0; c < cases->len; c++) {
            const char *kernel = g_array_index(cases, struct planned_case, c).keys.kernel;
            if (strcmp(kernel, run->baseline) == 0)
                return true;
            if (g_hash_table_add(seen, (void *)kernel))
                g_string_append_printf(valid, "%s%s", valid->len ? ", " : "", kernel);
        }
    }
    return !run->baseline || run->shard ||
           FAIL(error, "--baseline takes a kernel that is selected (%s), not '%s'", valid->str,
                run->baseline);
}

/* Makes run->results: new, or those of the file that is resumed, if this run may add to them. */
static bool start_results(struct run *run, struct error *error)
{
    g_autoptr(Results) fresh = results_of_this_machine(run->sweep.topology, run->label);
    results_set_info(fresh, "selection", plan_record(run->plan));
    if (run->earlier && !sweep_check_datasets(&run->sweep, run->earlier, error))
        return error_prefix(error, "cannot repeat %s", run->repeat);
    if (!run->resume) {
        run->results = g_steal_pointer(&fresh);
        return true;
    }
    bool same_plan =
        cJSON_Compare(results_info(fresh, "selection"), results_info(run->results, "selection"),
                      true) &&
        g_strcmp0(run->shard, cJSON_GetStringValue(results_info(run->results, "shard"))) == 0;
    if (!same_plan)
        error_set(error, "it holds another selection; give the same one, or none");
    return (same_plan && results_merge(run->results, g_steal_pointer(&fresh), error) &&
            sweep_check_datasets(&run->sweep, run->results, error)) ||
           error_prefix(error, "cannot resume %s", run->output);
}

/* Adds what has been learnt of the machine since the last call. */
static void update_context(struct run *run, bool partial)
{
    struct noise now = noise_now(run->sweep.topology);
    struct results *news = results_create();
    results_set_info(news, "noise", noise_json(&run->noise, &now));
    run->noise = now;
    if (run->limits && run->rated->len)
        results_set_info(news, "limits", limits_json(run->limits));
    struct error cannot_happen;
    results_merge(run->results, news, &cannot_happen);
    if (run->shard)
        results_set_info(run->results, "shard", cJSON_CreateString(run->shard));
    results_set_info(run->results, "partial", cJSON_CreateBool(partial));
}

static void checkpoint(void *context)
{
    struct run *run = context;
    bool is_stream = run->output && g_file_test(run->output, G_FILE_TEST_EXISTS) &&
                     !g_file_test(run->output, G_FILE_TEST_IS_REGULAR);
    if (!run->output || is_stream || seconds_now() - run->saved_at < CHECKPOINT_SECONDS)
        return;
    update_context(run, true);
    struct error error;
    if (!results_write(run->results, run->output, &error))
        cli_warn("%s", error.message);
    run->saved_at = seconds_now();
}

static void show_group(void *context, const struct step *step, struct results *group)
{
    struct run *run = context;
    for (guint i = 0; run->limits && i < group->cases->len; i++)
        rating_challenge(run->limits, &step->group->job, group->cases->pdata[i]);
    for (guint i = 0; run->limits && i < group->cases->len; i++) {
        struct rated_case rated = {&step->group->job, group->cases->pdata[i]};
        rate_case(run->limits, rated.job, rated.result);
        g_array_append_val(run->rated, rated);
    }
    table_print_timings(group, &run->style);
}

static void print_notes(const struct run *run)
{
    const char *const lists[] = {"machine.warnings", "noise.warnings"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        const cJSON *warning;
        cJSON_ArrayForEach (warning, results_info(run->results, lists[i])) {
            if (cJSON_IsString(warning))
                cli_warn("%s", warning->valuestring);
        }
    }
    const char *reason =
        cJSON_GetStringValue(results_info(run->results, "machine.perf_counters.reason"));
    if (reason && *reason)
        fprintf(stderr, "No cycles, instructions or cache misses: %s\n", reason);
}

static void mention_rig_faults(const GArray *steps)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < steps->len; i++) {
        const struct step *step = &g_array_index(steps, struct step, i);
        for (guint s = 0; s < step->group->sources->len; s++) {
            const struct source *source = &g_array_index(step->group->sources, struct source, s);
            struct rig rig = {0};
            struct error found_again_on_loading;
            if (step->estimate.vertices <= MOST_CHECKED_VERTICES &&
                g_hash_table_add(seen, (void *)source->name) &&
                rig_read(source->spec, 0, &rig, ignore_warning, &found_again_on_loading))
                rig_mention_faults(&rig, source->name, cli_warn);
            rig_free(&rig);
        }
    }
}

static int measure(struct run *run)
{
    mention_rig_faults(run->sweep.steps);
    run->style = (struct table_style){run->baseline, run->plan->tolerance != 1};
    run->limits = run->no_limits ? NULL : limits_create(run->sweep.topology);
    run->noise = noise_now(run->sweep.topology);
    run->saved_at = seconds_now();
    /* A reader of the table that goes away, as `head` does, must not cost the results. */
    if (run->output)
        signal(SIGPIPE, SIG_IGN);

    const struct group_handlers handlers = {show_group, checkpoint, run};
    struct error stopped, error;
    bool finished = drive_sweep(&run->sweep, run->results, &handlers, &stopped);
    /* Later groups may have raised the limits. */
    for (guint i = 0; i < run->rated->len; i++) {
        const struct rated_case *rated = &g_array_index(run->rated, struct rated_case, i);
        rate_case(run->limits, rated->job, rated->result);
        if (rated->result->limit_fraction > MOST_CREDIBLE_FRACTION)
            cli_warn("%s beat the machine's limit: that limit, or the bytes and flops that the "
                     "kernel states, must be wrong",
                     rated->result->keys.name);
    }
    update_context(run, !finished);
    table_print_means(run->results, &run->style);
    fflush(stdout);
    print_notes(run);

    /* A run that got nowhere replaces no earlier file, and only an interrupted one can resume. */
    bool save =
        run->output && (finished || run->results->cases->len + run->results->skipped->len > 0 ||
                        (watchdog_interrupted() && !g_file_test(run->output, G_FILE_TEST_EXISTS)));
    if (save && !results_write(run->results, run->output, &error))
        return cli_error("%s", error.message);
    if (save)
        fprintf(stderr, "Wrote %s%s\n", run->output,
                finished ? "" : ", marked partial: --resume goes on with it");
    return judge_sweep(&run->sweep, run->results, finished ? NULL : &stopped);
}

static int prepare_and_measure(struct run *run)
{
    struct error error;
    run->sweep = (struct sweep){.warn = cli_warn};
    run->sweep.memory = (size_t)(cli_number("--memory", run->memory, 0.1, 1e6, 0) * 0x1p30);
    if (!choose_plan(run, &error) || (run->shard && !read_shard(run->shard, &run->sweep, &error)) ||
        (run->output && !output_check(run->output, &error)))
        return cli_error("%s", error.message);
    run->sweep.plan = run->plan;
    bool ready = sweep_open(&run->sweep, &error) && check_baseline(run, &error) &&
                 start_results(run, &error);
    int code = ready ? measure(run) : cli_error("%s", error.message);
    g_clear_pointer(&run->limits, limits_free);
    sweep_close(&run->sweep);
    return code;
}

int command_run(int argc, char **argv)
{
    struct run run = {0};
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &run.output, "Write the results here", "FILE"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &run.label, "This machine's name in them", "TEXT"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &run.baseline,
         "Show speed-ups over this kernel; by default the first", "KERNEL"},
        {"repeat", 0, 0, G_OPTION_ARG_FILENAME, &run.repeat, "Run again what a result file records",
         "FILE"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &run.resume, "Run only what the file of -o lacks",
         NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &run.shard, "Run every Nth group, from the Kth",
         "K/N"},
        {"memory", 0, 0, G_OPTION_ARG_FILENAME, &run.memory,
         "Memory to stay within; by default 4 where that is enough", "GIB"},
        {"no-limits", 0, 0, G_OPTION_ARG_NONE, &run.no_limits,
         "Save the seconds that measuring the machine's limits takes", NULL},
        {0},
    };
    const struct usage usage = {
        .operands = "SELECTION [-o FILE]",
        .summary =
            "Verify kernels, measure them, and print a table. Lists are separated by commas, "
            "and swept\nas a product. With no dataset, it runs the preset `quick`.",
        .flags = flags,
        .shared_flags = selection_flags(&run.selection),
    };
    cli_parse(&usage, &argc, &argv);

    run.rated = g_array_new(FALSE, FALSE, sizeof(struct rated_case));
    int code = prepare_and_measure(&run);
    g_array_unref(run.rated);
    results_free(run.results);
    results_free(run.earlier);
    plan_free(run.plan);
    selection_clear(&run.selection);
    for (const GOptionEntry *flag = flags; flag->long_name; flag++)
        if (flag->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)flag->arg_data);
    return code;
}
