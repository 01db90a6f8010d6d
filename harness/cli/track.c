#include <math.h>
#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/gate.h"
#include "harness/track/git.h"
#include "harness/track/history_file.h"
#include "harness/track/tables.h"
#include "harness/track/tracker.h"
#include "harness/track/trend.h"
#include "support/guard.h"
#include "support/output_file.h"
#include "support/text.h"
#include "support/tool.h"
#include "support/watchdog.h"

static struct {
    char *output, *command, *artifact, *builds, *accept, *instructions;
    char **merge;
    struct rule_flags rules;
    struct selection selection;
} given;

static const GOptionEntry flags[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "The history to start or add to",
     "FILE"},
    RECIPE_FLAGS(given.command, given.artifact),
    {"builds", 0, 0, G_OPTION_ARG_FILENAME, &given.builds, "Keep the builds here, for later runs",
     "DIR"},
    {"accept", 0, 0, G_OPTION_ARG_FILENAME, &given.accept, "Judge later commits against this one",
     "COMMIT"},
    {"merge", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.merge,
     "Take in another copy of the history; one per flag", "FILE"},
    {"instructions", 0, 0, G_OPTION_ARG_FILENAME, &given.instructions,
     "Where Valgrind counts them: steps (and the ends; the default), all or none", "COMMITS"},
    RULE_FLAGS(given.rules),
    {0},
};

static struct history *open_history(struct error *error)
{
    if (g_file_test(given.output, G_FILE_TEST_EXISTS) &&
        !g_file_test(given.output, G_FILE_TEST_IS_REGULAR)) {
        error_set(error, "%s is no plain file, and a history is read as well as written",
                  given.output);
        return NULL;
    }
    guard_allow_update(given.output);
    g_autoptr(History) history =
        output_check(given.output, error) ? history_read(given.output, error) : NULL;
    for (char **path = given.merge; history && path && *path; path++) {
        g_autoptr(History) other =
            g_file_test(*path, G_FILE_TEST_EXISTS) || FAIL(error, "%s does not exist", *path)
                ? history_read(*path, error)
                : NULL;
        if (!other || !(history_merge(history, other, error) || error_prefix(error, "%s", *path)))
            return NULL;
    }
    return g_steal_pointer(&history);
}

static bool accept(struct history *history, bool measuring, struct error *error)
{
    const char *hash = git_resolve(given.accept, error);
    int index = hash ? history_find(history, hash) : -1;
    if (index < 0)
        return hash &&
               FAIL(error, "%s has no commit %.12s: give it as RANGE too", given.output, hash);
    bool acceptable = measuring;
    for (guint i = 0; i < history->timelines->len; i++)
        acceptable |= reading_is_acceptable(timeline_find(history->timelines->pdata[i], hash));
    history_commit(history, index)->accepted = true;
    return acceptable ||
           FAIL(error, "%.12s cannot be accepted: it is wrong, or does not build", hash);
}

static bool measure(struct history *history, struct search search, struct error *error)
{
    if (given.selection.values[SELECT_CC] || given.selection.values[SELECT_CFLAGS])
        return FAIL(error, "--cc and --cflags do not go with track: put them in --build");
    if (given.selection.values[SELECT_PLUGIN])
        return FAIL(error, "--plugin does not go with track: give --build and --artifact");
    struct error lack;
    if (search.counting != COUNT_NONE && !tool_find("valgrind", "valgrind", &lack)) {
        if (given.instructions)
            cli_warn("instructions are not counted: %s", lack.message);
        search.counting = COUNT_NONE;
    }
    g_autoptr(Plan) plan = gate_plan(&given.selection, error);
    if (plan && (plan->compilers || plan->flag_sets))
        return FAIL(error, "--cc and --cflags do not go with track: put them in --build");
    struct shelf shelf = {{given.command, given.artifact}, plan, .lock = -1};
    if (!plan || !recipe_settle(&shelf.recipe, error))
        return false;
    /* Unless asked, builds last only until the run is complete: the compiler may change. */
    g_autofree char *output = g_canonicalize_filename(given.output, NULL);
    const char *parent =
        given.builds ? given.builds : phrase("%s/skinlab/builds", g_get_user_cache_dir());
    const char *key = given.builds ? "" : phrase("%s %s %s", output, search.first, search.last);
    struct topology *topology = topology_load(error);
    struct tracker tracker = {
        {plan, NULL, topology, cli_warn, gate_progress}, search, &shelf, history, given.output};
    bool fine = topology && shelf_open(&shelf, parent, key, error) && tracker_run(&tracker, error);
    gate_progress("", 0, 0);
    shelf_close(&shelf, given.builds || watchdog_interrupted() || (!fine && history->partial));
    topology_free(topology);
    return fine;
}

int command_track(int argc, char **argv)
{
    cli_parse(
        &(struct usage){
            "[RANGE] -o FILE",
            "Builds the commits of RANGE (BASE..END, or one commit), compares them in pairs,\n"
            "and adds them to a history. Exits 1 if the end is slower than the start, or than\n"
            "the last accepted commit. Without RANGE, it measures nothing and shows the history.",
            0, 1, flags, selection_flags(&given.selection)},
        &argc, &argv);
    if (!given.output || !*given.output)
        return cli_error("name the history file with -o FILE");
    struct search search = {.rules = gate_rules(&given.rules),
                            .counting = cli_choice("--instructions", given.instructions,
                                                   (const char *[]){"steps", "all", "none", NULL})};
    struct error error;
    g_autoptr(History) history = open_history(&error);
    if (!history)
        return cli_error("%s", error.message);
    if (argc < 2 && history->commits->len == 0)
        return cli_error("%s holds no history yet: give a RANGE, such as v1.0..HEAD", given.output);
    if (given.rules.threshold || history->commits->len == 0)
        history->threshold = search.rules.threshold;
    search.rules.threshold = history->threshold;
    if (!given.rules.precision)
        search.rules.precision = history->threshold;

    const char *ends[2] = {NULL, NULL};
    if ((argc > 1 && !git_add_range(history, argv[1], ends, cli_warn, &error)) ||
        (given.accept && !accept(history, argc > 1, &error)))
        return cli_error("%s", error.message);
    search.first = ends[0];
    search.last = ends[1];
    bool edited = given.accept || given.merge;
    if (argc > 1 ? !measure(history, search, &error)
                 : edited && !history_save(history, given.output, &error))
        return cli_error("%s", error.message);

    int end = argc > 1 ? history_find(history, search.last) : (int)history->commits->len - 1;
    history_print(history, end, stdout);
    return argc < 2 && edited ? EXIT_FINE : gate_exit_code(history_outcome(history, end));
}
