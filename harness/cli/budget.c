#include <math.h>
#include <stdio.h>

#include "harness/budget/formats.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"

#define DEFAULT_PERCENTILE 99
#define MOST_FRAMES 10000000

static struct {
    gboolean json;
    char *frame, *percentile, *traffic, *frames;
} given;

struct unit {
    const char *name;
    double factor;
};

static const struct unit time_units[] = {{"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}, {"s", 1}, {0}};
static const struct unit size_units[] = {
    {"", 1},     {"B", 1},        {"k", 0x1p10}, {"kB", 1e3}, {"KiB", 0x1p10}, {"M", 0x1p20},
    {"MB", 1e6}, {"MiB", 0x1p20}, {"G", 0x1p30}, {"GB", 1e9}, {"GiB", 0x1p30}, {0}};

/* NaN unless the text is a number and one of the units. */
static double quantity(const char *text, const struct unit *units)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    for (; end != text && units->name; units++)
        if (g_ascii_strcasecmp(end + strspn(end, " "), units->name) == 0)
            return number * units->factor;
    return NAN;
}

static bool read_question(struct question *question, struct error *error)
{
    if (!given.frame)
        return FAIL(error, "give the time that skinning may take, as --frame 2ms");
    question->seconds = quantity(given.frame, time_units);
    if (!(question->seconds >= 1e-6 && question->seconds <= 10))
        return FAIL(error, "--frame takes a time from 1us to 10s with its unit, as 2ms, not '%s'",
                    given.frame);
    double traffic = given.traffic ? quantity(given.traffic, size_units) : 0;
    if (!(traffic >= 0 && traffic <= 0x1p40))
        return FAIL(error, "--traffic takes a size, as 64MiB or 0, not '%s'", given.traffic);
    question->traffic = (size_t)traffic;
    const char *percentile = given.percentile;
    question->percentile =
        cli_number("--percentile", percentile ? percentile + (*percentile == 'p') : NULL, 50, 99.99,
                   DEFAULT_PERCENTILE);
    size_t least = frames_for_percentile(question->percentile);
    question->frames = cli_count("--frames", given.frames, least, MOST_FRAMES, least);
    return true;
}

static void show_trial(const struct question *question, const struct trial *trial)
{
    fprintf(stderr, "Tried %s\n", trial_text(question, trial));
}

int command_budget(int argc, char **argv)
{
    g_auto(Selection) selection = {0};
    const GOptionEntry flags[] = {
        {"frame", 0, 0, G_OPTION_ARG_FILENAME, &given.frame,
         "What skinning may take of a frame, as 2ms or 500us", "TIME"},
        {"percentile", 0, 0, G_OPTION_ARG_FILENAME, &given.percentile,
         "Of frames that must keep to it; by default 99", "PERCENT"},
        {"traffic", 0, 0, G_OPTION_ARG_FILENAME, &given.traffic,
         "Other memory that a frame touches, as 64MiB; by default 1.5 times the caches", "SIZE"},
        {"frames", 0, 0, G_OPTION_ARG_FILENAME, &given.frames,
         "Per crowd, to take more than the percentile needs", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given.json, "Print JSON", NULL},
        {0},
    };
    cli_parse(
        &(struct usage){"KERNEL SELECTION --frame TIME",
                        "Find how many characters a kernel skins in that time, in nearly every "
                        "frame.\nWith no dataset, it takes `humanoid`.",
                        1, 1, flags, selection_flags(&selection)},
        &argc, &argv);
    if (selection.values[SELECT_REPETITIONS] || selection.values[SELECT_MIN_TIME])
        cli_warn("--repetitions and --min-time have no effect here; see --frames");

    struct error error;
    struct budget budget = {0};
    g_auto(Single) single = {0};
    bool found = read_question(&budget.question, &error) &&
                 single_open(&single, &selection, (char *[]){argv[1], NULL}, 1, cli_warn, &error);
    if (found && !given.traffic)
        budget.question.traffic = budget_default_traffic(&single);
    if (!found || !budget_find(&single, &budget, show_trial, &error)) {
        int code = cli_error("%s", error.message);
        return single.finding ? EXIT_FINDING : code;
    }
    if (given.json)
        cli_print_json(budget_json(&budget));
    else
        budget_print(&budget, stdout);
    return EXIT_FINE;
}
