#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep/exit_code.h"
#include "harness/cli/sweep/progress.h"
#include "harness/cli/sweep/table.h"

static void print_group(G_GNUC_UNUSED void *context, const struct results *group)
{
    table_print_verdicts(group);
}

static int verify(struct run *run)
{
    struct error error;
    bool finished = run_groups(run, &error);
    const GPtrArray *skipped = run->results->skipped;
    guint declined = 0;
    for (guint i = 0; i < skipped->len; i++)
        declined += ((struct result_case *)skipped->pdata[i])->status == STATUS_DECLINED;
    printf("\nErrors are in units of the standard tolerance.\n%u ok, %u declined, %u not ok\n",
           run->results->cases->len, declined, skipped->len - declined);
    return run_exit_code(run, finished ? NULL : &error);
}

int command_verify(int argc, char **argv)
{
    struct run run = {.no_limits = true,
                      .show_progress = progress_print,
                      .show_group = print_group,
                      .sweep = {.verify_only = true, .warn = cli_warn}};
    const struct usage usage = {
        .operands = "SELECTION",
        .summary = "Check kernels against the double-precision reference. Lists are separated by "
                   "commas,\nand swept as a product.",
        .flags = selection_flags(&run.selection),
    };
    cli_parse(&usage, &argc, &argv);

    struct error error;
    int code = run_open(&run, &error) ? verify(&run) : cli_error("%s", error.message);
    run_close(&run);
    return code;
}
