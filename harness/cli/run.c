#include <signal.h>
#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep/exit_code.h"
#include "harness/cli/sweep/progress.h"
#include "harness/cli/sweep/summary.h"
#include "support/text.h"

static bool check_baseline(const struct run *run, const char *baseline, struct error *error)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    for (guint i = 0; baseline && i < run->sweep.groups->len; i++) {
        const GArray *cases = ((struct group *)run->sweep.groups->pdata[i])->cases;
        for (guint c = 0; c < cases->len; c++) {
            const char *kernel = g_array_index(cases, struct planned_case, c).keys.kernel;
            if (strcmp(kernel, baseline) == 0)
                return true;
            if (!g_ptr_array_find(kernels, kernel, NULL))
                g_ptr_array_add(kernels, (void *)kernel);
        }
    }
    return !baseline || run->shard ||
           FAIL(error, "--baseline takes a kernel that is selected (%s), not '%s'",
                text_list(kernels), baseline);
}

/* Before the run, while the user can still do something about them. */
static void print_warnings(const struct run *run, const struct table_style *style)
{
    const cJSON *warning;
    cJSON_ArrayForEach (warning, results_info(run->results, "machine.warnings")) {
        if (cJSON_IsString(warning))
            sweep_warn(&run->sweep, warning->valuestring);
    }
    const char *reason =
        cJSON_GetStringValue(results_info(run->results, "machine.perf_counters.reason"));
    if (style->details && reason && *reason)
        fprintf(stderr, "No cycles, instructions or cache misses: %s\n", text_visible(reason));
    sweep_check_rigs(&run->sweep);
}

static void print_group(void *style, const struct results *group)
{
    table_print_timings(group, style);
}

static void print_answer(const struct results *results, const struct table_style *style)
{
    if (style->details) {
        table_print_means(results->cases, style);
        putchar('\n');
    }
    if (results->cases->len)
        summary_print_verdict(results, style);
    if (!style->details)
        summary_print_rankings(results, style);
    fflush(stdout);
}

static int measure(struct run *run, struct table_style *style)
{
    style->errors = run->plan->tolerance != 1 || run->plan->direction_tolerance > 0;
    run->show_group = style->details ? print_group : NULL;
    run->context = style;
    print_warnings(run, style);
    /* A reader of the tables that goes away, as `head` does, must not cost the results. */
    if (run->output)
        signal(SIGPIPE, SIG_IGN);

    struct error stopped, error;
    bool finished = run_groups(run, &stopped);
    const char *path;
    print_answer(run->results, style);
    if (!run_save(run, finished, &path, &error))
        return cli_error("%s", error.message);
    if (path)
        fprintf(stderr, "Wrote %s%s\n", text_visible(path),
                finished ? ": `skinlab report` makes a page of it"
                         : ", marked partial: the same command with --resume goes on with it");
    return run_exit_code(run, finished ? NULL : &stopped);
}

int command_run(int argc, char **argv)
{
    struct run run = {.show_progress = progress_print, .sweep.warn = cli_warn};
    g_autofree char *output = NULL, *label = NULL, *baseline = NULL, *repeat = NULL, *shard = NULL,
                    *memory = NULL;
    gboolean tables = FALSE, resume = FALSE, no_limits = FALSE;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write the results here", "FILE"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME, &label, "This machine's name in them", "TEXT"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "Show speed-ups over this kernel; by default the first", "KERNEL"},
        {"tables", 0, 0, G_OPTION_ARG_NONE, &tables, "Print every table, with every column", NULL},
        {"repeat", 0, 0, G_OPTION_ARG_FILENAME, &repeat, "Run again what a result file records",
         "FILE"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &resume, "Run only what the file of -o lacks", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard, "Run every Nth group, from the Kth", "K/N"},
        {"memory", 0, 0, G_OPTION_ARG_FILENAME, &memory,
         "Memory to stay within; by default 4 where that is enough", "GIB"},
        {"no-limits", 0, 0, G_OPTION_ARG_NONE, &no_limits,
         "Save the seconds that measuring the machine's limits takes", NULL},
        {0},
    };
    const struct usage usage = {
        .operands = "SELECTION [-o FILE]",
        .summary = "Verify kernels, measure them, and rank them. Lists are separated by commas, "
                   "and swept\nas a product. With no dataset, it runs the preset `quick`.",
        .flags = flags,
        .shared_flags = selection_flags(&run.selection),
    };
    cli_parse(&usage, &argc, &argv);

    run.output = output;
    run.label = label;
    run.repeat = repeat;
    run.shard = shard;
    run.resume = resume;
    run.no_limits = no_limits;
    run.sweep.memory = (size_t)(cli_number("--memory", memory, 0.1, 1e6, 0) * 0x1p30);
    struct table_style style = {.baseline = baseline, .details = tables};
    struct error error;
    bool ready = run_open(&run, &error) && check_baseline(&run, baseline, &error);
    int code = ready ? measure(&run, &style) : cli_error("%s", error.message);
    run_close(&run);
    return code;
}
