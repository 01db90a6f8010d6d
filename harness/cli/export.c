#include "harness/report/export.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/report/ratio_export.h"
#include "support/json_file.h"
#include "support/output_file.h"

/* These formats have no place for what is missing, and a tracker would not notice. */
static void warn_of_gaps(const char *path, const struct results *results)
{
    if (cJSON_IsTrue(results_info(results, "partial")))
        cli_warn("%s is partial: its run did not finish", path);
    if (results->skipped->len)
        cli_warn("%s: cases that were not timed are left out: %u", path, results->skipped->len);
}

static GString *convert(char *const *paths, const char *commit, enum export_format format,
                        struct error *error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    for (char *const *path = paths; *path; path++) {
        g_autoptr(cJSON) json = json_read_file(*path, error);
        g_auto(Ratios) ratios = {0};
        if (json && path == paths && json_holds_ratios(json))
            return ratios_read(json, paths, &ratios, error)
                       ? ratio_export_text(&ratios, commit, format, cli_warn, error)
                       : NULL;
        if (!json || (commit && !FAIL(error, "--commit goes only with a history")))
            return NULL;
        struct results *results = results_from_json(json, error);
        if (!results) {
            error_prefix(error, "%s", *path);
            return NULL;
        }
        g_ptr_array_add(files, results);
        if (format != EXPORT_CSV)
            warn_of_gaps(*path, results);
    }
    return export_text(files, paths, format);
}

int command_export(int argc, char **argv)
{
    g_autofree char *format_name = NULL, *output = NULL, *commit = NULL;
    const GOptionEntry flags[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "csv (the default), github-action-benchmark, bencher or bencher-v1", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write here, and not to stdout", "FILE"},
        {"commit", 0, 0, G_OPTION_ARG_FILENAME, &commit, "Of a history, only this commit", "HASH"},
        {0},
    };
    cli_parse(
        &(struct usage){
            "FILE...",
            "Writes results, a history or a comparison for other tools, a row for each case.", 1,
            G_MAXINT, flags, NULL},
        &argc, &argv);
    enum export_format format = cli_choice("--format", format_name, export_format_names);
    if (format != EXPORT_CSV && argc > 2)
        return cli_error("--format %s takes one file, since its rows name no machine", format_name);

    struct error error;
    if (output && !output_check(output, &error))
        return cli_error("%s", error.message);
    g_autoptr(GString) text = convert(argv + 1, commit, format, &error);
    if (!text)
        return cli_error("%s", error.message);
    if (!output)
        fputs(text->str, stdout);
    else if (!output_write(output, text->str, text->len, &error))
        return cli_error("%s", error.message);
    return EXIT_FINE;
}
