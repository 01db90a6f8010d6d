#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep/driver.h"
#include "harness/cli/sweep/table.h"

static void print_group(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const struct step *step,
                        struct results *group)
{
    table_print_verdicts(group);
}

static int verify(struct sweep *sweep)
{
    g_autoptr(Results) results = results_create();
    struct error error;
    bool finished =
        drive_sweep(sweep, results, &(struct group_handlers){.show = print_group}, &error);
    guint declined = 0;
    for (guint i = 0; i < results->skipped->len; i++)
        declined += ((struct result_case *)results->skipped->pdata[i])->status == STATUS_DECLINED;
    printf("\n%u ok, %u declined, %u not ok\n", results->cases->len, declined,
           results->skipped->len - declined);
    return judge_sweep(sweep, results, finished ? NULL : &error);
}

int command_verify(int argc, char **argv)
{
    g_auto(Selection) selection = {0};
    const struct usage usage = {
        .operands = "SELECTION",
        .summary = "Check kernels against the double-precision reference. Lists are separated by "
                   "commas,\nand swept as a product.",
        .flags = selection_flags(&selection),
    };
    cli_parse(&usage, &argc, &argv);

    struct error error;
    g_autoptr(Plan) plan = plan_from_selection(&selection, &error);
    if (!plan)
        return cli_error("%s", error.message);
    struct sweep sweep = {.plan = plan, .verify_only = true, .warn = cli_warn};
    int code = sweep_open(&sweep, &error) ? verify(&sweep) : cli_error("%s", error.message);
    sweep_close(&sweep);
    return code;
}
