#include <elf.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/gate.h"
#include "harness/compare/calibrate.h"
#include "harness/compare/comparison_json.h"
#include "harness/compare/files.h"
#include "harness/compare/formats.h"
#include "support/json_file.h"
#include "support/output_file.h"
#include "support/watchdog.h"

#define DEFAULT_NOISE_FLOOR 5
#define DEFAULT_TRIALS 20

enum output { OUTPUT_JSON, OUTPUT_MARKDOWN, OUTPUT_JUNIT, OUTPUT_COUNT };

static struct {
    char *outputs[OUTPUT_COUNT];
    char *labels[SIDES];
    struct rule_flags rules;
    char *noise_floor, *trials;
    char **allow;
    gboolean force, calibrate, instructions;
    struct selection selection;
} given;

static const GOptionEntry flags[] = {
    RULE_FLAGS(given.rules),
    {"instructions", 0, 0, G_OPTION_ARG_NONE, &given.instructions,
     "Also count each side's instructions, with Valgrind", NULL},
    {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.allow,
     "Accept a slowdown of these kernels or cases; one per flag", "GLOB"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &given.outputs[OUTPUT_JSON], "Write JSON", "FILE"},
    {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &given.outputs[OUTPUT_MARKDOWN],
     "Write Markdown for a pull request", "FILE"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME, &given.outputs[OUTPUT_JUNIT], "Write JUnit XML", "FILE"},
    {"base-label", 0, 0, G_OPTION_ARG_FILENAME, &given.labels[BASE], "What to call BASE", "TEXT"},
    {"new-label", 0, 0, G_OPTION_ARG_FILENAME, &given.labels[NEW], "What to call NEW", "TEXT"},
    {"noise-floor", 0, 0, G_OPTION_ARG_FILENAME, &given.noise_floor,
     "Widen the intervals of two result files by this; by default 5", "PERCENT"},
    {"force", 0, 0, G_OPTION_ARG_NONE, &given.force,
     "Compare result files although their machines or datasets differ", NULL},
    {"calibrate", 0, 0, G_OPTION_ARG_NONE, &given.calibrate,
     "Without BASE and NEW: measure what this machine can resolve", NULL},
    {"trials", 0, 0, G_OPTION_ARG_FILENAME, &given.trials, "For --calibrate; by default 20", "N"},
    {0},
};

enum form { FORM_KERNELS, FORM_LIBRARIES, FORM_FILES, FORM_CALIBRATION };
static const char *const form_names[] = {"two kernel names", "two libraries", "two result files",
                                         "--calibrate"};

/* A flag that would be ignored is a mistake. */
static bool check_flags(enum form form, struct error *error)
{
    bool files = form == FORM_FILES, calibration = form == FORM_CALIBRATION;
    const struct {
        const char *name;
        bool misplaced;
    } own[] = {
        {"budget", given.rules.budget && files},
        {"precision", given.rules.precision && files},
        {"instructions", given.instructions && (files || calibration)},
        {"noise-floor", given.noise_floor && !files},
        {"trials", given.trials && !calibration},
        {"allow", given.allow && calibration},
        {"markdown", given.outputs[OUTPUT_MARKDOWN] && calibration},
        {"junit", given.outputs[OUTPUT_JUNIT] && calibration},
        {"scene", given.selection.scene && files},
        {"kernel", given.selection.values[SELECT_KERNEL] && form == FORM_KERNELS},
        {"cc", given.selection.values[SELECT_CC] && calibration},
        {"cflags", given.selection.values[SELECT_CFLAGS] && calibration},
        {"plugin", given.selection.values[SELECT_PLUGIN] && form != FORM_KERNELS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (own[i].misplaced)
            return FAIL(error, "--%s does not go with %s", own[i].name, form_names[form]);
    for (int flag = 0; files && flag < SELECT_FLAG_COUNT; flag++)
        if (given.selection.values[flag] && flag != SELECT_KERNEL)
            return FAIL(error, "--%s does not go with %s; --kernel chooses among their cases",
                        selection_flag_name(flag), form_names[form]);
    for (int output = 0; output < OUTPUT_COUNT; output++)
        if (given.outputs[output] && !output_check(given.outputs[output], error))
            return false;
    return true;
}

static bool operand_form(const char *operand, enum form *form, struct error *error)
{
    *form = FORM_KERNELS;
    if (!strchr(operand, '/') && !g_str_has_suffix(operand, ".so") &&
        !g_str_has_suffix(operand, ".json") && !plugin_is_source(operand) &&
        !g_file_test(operand, G_FILE_TEST_IS_REGULAR))
        return true;
    if (access(operand, R_OK) != 0)
        return FAIL(error, "cannot read %s: %s", operand, g_strerror(errno));
    if (g_file_test(operand, G_FILE_TEST_IS_DIR))
        return FAIL(error, "%s is a folder: name the library or the result file in it", operand);
    /* Only a regular file is opened here: a pipe can be read just once. */
    g_autoptr(GMappedFile) file = g_file_test(operand, G_FILE_TEST_IS_REGULAR)
                                      ? g_mapped_file_new(operand, FALSE, NULL)
                                      : NULL;
    bool elf = file && g_mapped_file_get_length(file) >= SELFMAG &&
               memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG) == 0;
    *form = elf || g_str_has_suffix(operand, ".so") || plugin_is_source(operand) ? FORM_LIBRARIES
                                                                                 : FORM_FILES;
    return true;
}

static bool find_form(const char *const operands[SIDES], enum form *form, struct error *error)
{
    static const char *const kinds[] = {"a kernel name", "a library", "a result file"};
    enum form other;
    if (!operand_form(operands[BASE], form, error) || !operand_form(operands[NEW], &other, error))
        return false;
    if (*form != other)
        return FAIL(error, "BASE (%s) looks like %s and NEW (%s) like %s: give two of a kind",
                    operands[BASE], kinds[*form], operands[NEW], kinds[other]);
    return true;
}

static bool compare_files(struct comparison *comparison, struct error *error)
{
    g_autoptr(Results) base = results_read(comparison->labels[BASE], error);
    g_autoptr(Results) new = base ? results_read(comparison->labels[NEW], error) : NULL;
    if (!new)
        return false;
    struct results *const files[SIDES] = {base, new};
    struct error difference;
    if (!files_check_alike(files, &difference)) {
        if (!given.force)
            return FAIL(error, "%s. --force compares the files all the same", difference.message);
        cli_warn("%s", difference.message);
    }
    for (int side = BASE; side < SIDES; side++)
        if (cJSON_IsTrue(results_info(files[side], "partial")))
            cli_warn("%s is from an interrupted run; skinlab run --resume finishes it",
                     comparison->labels[side]);
    g_auto(GStrv) globs = selection_list(&given.selection, SELECT_KERNEL);
    files_compare(files, *globs ? globs : NULL, comparison);
    for (char **glob = globs; *glob; glob++)
        if (!comparison_has_match(comparison, *glob))
            return FAIL(error, "--kernel '%s' matches no kernel or case in either file", *glob);
    return true;
}

static bool compare_live(enum form form, struct comparison *comparison, struct error *error)
{
    g_autoptr(Plan) plan = gate_plan(&given.selection, error);
    g_auto(Pairing) pairing = {0};
    if (plan && form == FORM_LIBRARIES && (plan->compilers || plan->flag_sets) &&
        !plugin_is_source(comparison->labels[BASE]) && !plugin_is_source(comparison->labels[NEW]))
        return FAIL(error, "--cc and --cflags go with a source, and both sides are built already");
    if (!plan || !(form == FORM_KERNELS
                       ? pairing_of_kernels(&pairing, comparison->labels, plan, cli_warn, error)
                       : pairing_of_libraries(&pairing, comparison->labels, plan, cli_warn, error)))
        return false;
    if (form == FORM_KERNELS && pairing.kernels[BASE]->method != pairing.kernels[NEW]->method)
        cli_warn("one kernel blends linearly and the other dual quaternions: their jobs differ");
    struct topology *topology = topology_load(error);
    bool compared =
        topology && live_compare(&(struct live){plan, &pairing, topology, cli_warn, gate_progress},
                                 comparison, error);
    gate_progress("", 0, 0);
    topology_free(topology);
    return compared;
}

static int finish(const struct comparison *comparison)
{
    static char *(*const formats[OUTPUT_COUNT])(const struct comparison *) = {
        comparison_json, comparison_markdown, comparison_junit};
    const struct compared_case *first = comparison_case(comparison, 0);
    if (!first)
        return cli_error(comparison->partial ? "interrupted" : "no case to compare");
    if (!comparison->partial &&
        comparison_count(comparison, VERDICT_SKIPPED) == comparison->cases->len)
        return cli_error("no case to compare; %s: %s", first->keys.name, first->reason);

    for (char **glob = given.allow; glob && *glob && !comparison->partial; glob++)
        if (!comparison_has_match(comparison, *glob))
            cli_warn("--allow '%s' matches no kernel or case%s", *glob,
                     strchr(*glob, ',') ? "; give one pattern per flag" : "");

    const struct compared_case *compared;
    for (size_t i = 0; (compared = comparison_case(comparison, i)); i++)
        if (compared->change.high - compared->change.low > comparison->rules.precision)
            cli_warn("%s: --budget ran out before --precision was reached", compared->keys.name);

    comparison_print(comparison, stdout);
    fflush(stdout);
    int code = gate_exit_code(comparison_outcome(comparison));
    for (int output = 0; output < OUTPUT_COUNT; output++) {
        struct error error;
        g_autofree char *text = given.outputs[output] ? formats[output](comparison) : NULL;
        if (text && !output_write(given.outputs[output], text, strlen(text), &error))
            code = cli_error("%s", error.message);
    }
    return code;
}

static bool calibrate(struct rules rules, struct error *error)
{
    size_t trials = cli_count("--trials", given.trials, 1, 1000000, DEFAULT_TRIALS);
    if (!given.selection.values[SELECT_KERNEL] && !given.selection.values[SELECT_PLAN])
        given.selection.values[SELECT_KERNEL] = g_strsplit("auto", " ", 1);
    g_autoptr(Plan) plan = gate_plan(&given.selection, error);
    struct topology *topology = plan ? topology_load(error) : NULL;
    struct calibration calibration = calibration_start(rules);
    bool fine = topology;
    for (size_t trial = 0; fine && trial < trials && !watchdog_interrupted(); trial++) {
        gate_progress("trials", trial, trials);
        fine = calibration_add_trial(
            &calibration, (struct live){plan, NULL, topology, ignore_warning, NULL}, error);
    }
    gate_progress("", 0, 0);
    topology_free(topology);
    if (!fine)
        return false;
    calibration_print(&calibration, stdout);
    g_autoptr(cJSON) json = calibration_json(&calibration);
    const char *path = given.outputs[OUTPUT_JSON];
    return !path || json_write_file(path, json, error);
}

int command_compare(int argc, char **argv)
{
    cli_parse(
        &(struct usage){
            "BASE NEW",
            "Decides whether NEW is slower than BASE. They are two builds of "
            "libskinlab.so, two plugins\nor their sources, two kernel names, or two result "
            "files. Exits 1 if a case is slower, wrong or missing,\nand otherwise "
            "3 if one is undecided.",
            0, SIDES, flags, selection_flags(&given.selection)},
        &argc, &argv);
    if (argc - 1 != (given.calibrate ? 0 : SIDES))
        return cli_error("give BASE and NEW (two libraries, kernel names or result files), or "
                         "--calibrate without them");
    g_auto(Comparison) comparison = {
        .rules = gate_rules(&given.rules),
        .noise_floor = gate_percent("--noise-floor", given.noise_floor, DEFAULT_NOISE_FLOOR),
        .allow = given.allow,
        .counted = given.instructions,
    };
    struct error error;
    if (given.calibrate && !given.rules.threshold)
        comparison.rules.threshold = NAN;
    if (given.calibrate)
        return check_flags(FORM_CALIBRATION, &error) && calibrate(comparison.rules, &error)
                   ? EXIT_FINE
                   : cli_error("%s", error.message);

    enum form form;
    comparison.labels[BASE] = argv[1];
    comparison.labels[NEW] = argv[2];
    if (!find_form(comparison.labels, &form, &error) || !check_flags(form, &error))
        return cli_error("%s", error.message);
    comparison.paired = form != FORM_FILES;
    comparison.rules.speed_excuses_bind =
        form == FORM_KERNELS && !given.rules.bind_threshold && !given.rules.bytes_threshold;
    if (!(comparison.paired ? compare_live(form, &comparison, &error)
                            : compare_files(&comparison, &error)))
        return cli_error("%s", error.message);
    for (int side = BASE; side < SIDES; side++)
        if (given.labels[side])
            comparison.labels[side] = given.labels[side];
    return finish(&comparison);
}
