#include "harness/report/report.h"
#include "harness/cli/cli.h"
#include "harness/cli/commands.h"

#include <stdio.h>

int command_report(int argc, char **argv)
{
    g_autofree char *folder = NULL;
    const GOptionEntry flags[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR"},
        {0},
    };
    cli_parse(
        &(struct usage){"FILE... -o DIR",
                        "Turns result files into plots, DIR/index.html and DIR/summary.md.\nIt "
                        "also takes one history of skinlab track, or the JSON of skinlab compare.",
                        1, G_MAXINT, flags, NULL},
        &argc, &argv);
    if (!folder || !*folder)
        return cli_error("name the folder to write to with -o DIR");
    struct error error;
    if (!report_write(argv + 1, folder, &error))
        return cli_error("%s", error.message);
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    puts(page);
    return EXIT_FINE;
}
