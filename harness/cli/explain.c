#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/explain/formats.h"
#include "harness/explain/profiler.h"
#include "support/scratch.h"

#define DEFAULT_LOOP_SECONDS 5

static struct {
    gboolean json, no_limits;
    char *loop, *profiler;
} given;

static int fail(const struct single *single, const struct error *error)
{
    int code = cli_error("%s", error->message);
    return single->finding ? EXIT_FINDING : code;
}

static void say_started(int process)
{
    fprintf(stderr, "Process %d now runs only pose and skin\n", process);
}

static int run_loop(struct single *single, const struct profiling *profiling)
{
    struct error error;
    size_t frames;
    if (!profiler_loop(single, profiling, &frames, &error))
        return fail(single, &error);
    fprintf(stderr, "Ran %zu frames of %s\n", frames, single_title(&single->cases->keys));
    const struct plugin *plugin = &single->cases->kernel->origin;
    if (plugin->library != plugin->path && scratch_keep())
        fprintf(stderr, "Kept %s, which the profiler needs for names and assembly\n",
                plugin->library);
    return EXIT_FINE;
}

static int print_explanation(struct single *single)
{
    g_auto(Explanation) explanation = {0};
    struct error error;
    if (!explain(single, !given.no_limits, &explanation, &error))
        return fail(single, &error);
    if (given.json)
        cli_print_json(explanation_json(&explanation));
    else
        explanation_print(&explanation, stdout);
    fflush(stdout);
    for (guint i = 0; i < explanation.gaps->len; i++)
        cli_warn("%s", (const char *)explanation.gaps->pdata[i]);
    return EXIT_FINE;
}

int command_explain(int argc, char **argv)
{
    g_auto(Selection) selection = {0};
    const GOptionEntry flags[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print JSON", NULL},
        {"no-limits", 0, 0, G_OPTION_ARG_NONE, &given.no_limits,
         "Save the seconds that measuring the machine's limits takes", NULL},
        {"loop", 0, 0, G_OPTION_ARG_FILENAME, &given.loop,
         "Explain nothing: run only the kernel for so long, for a profiler", "SECONDS"},
        {"profiler", 0, 0, G_OPTION_ARG_FILENAME, &given.profiler,
         "Loop, and run this with the process id added, as 'perf record -p'", "COMMAND"},
        {0},
    };
    cli_parse(&(struct usage){"KERNEL [OTHER] SELECTION",
                              "Show where a kernel's time goes on one job, or why one of two is "
                              "slower.\nWith no dataset, it takes `humanoid`.",
                              1, MOST_SINGLE_CASES, flags, selection_flags(&selection)},
              &argc, &argv);
    bool loops = given.loop || given.profiler;
    if (loops && given.json)
        return cli_error("--json does not go with --loop or --profiler, which explain nothing");
    g_auto(GStrv) profiler = NULL;
    if (given.profiler && !g_shell_parse_argv(given.profiler, NULL, &profiler, NULL))
        return cli_error("--profiler takes a command, as 'perf record -p', not '%s'",
                         given.profiler);
    struct profiling profiling = {
        cli_number("--loop", given.loop, 0.01, 86400, DEFAULT_LOOP_SECONDS), profiler, say_started};

    g_auto(Single) single = {0};
    struct error error;
    char *kernels[] = {argv[1], argc > 2 ? argv[2] : NULL, NULL};
    if (!single_open(&single, &selection, kernels, loops ? 1 : MOST_SINGLE_CASES, cli_warn, &error))
        return fail(&single, &error);
    return loops ? run_loop(&single, &profiling) : print_explanation(&single);
}
