#include "harness/cli/cli.h"
#include "harness/cli/commands.h"
#include "harness/count/counted.h"
#include "support/guard.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int command_rig(int argc, char **argv)
{
    static const struct command commands[] = {
        {"check", "Find the faults that tear a mesh", command_rig_check},
        {"stress", "Bend each joint, and measure stretch and seam gap", command_rig_stress},
        {"weld", "Give coincident vertices one set of weights", command_rig_weld},
        {"fill", "Give weights to the vertices that have none", command_rig_fill},
        {"fix-head", "Move spine weight in the skull to the neck and head", command_rig_fix_head},
        {"fix-scale", "Remove scale from the bind pose", command_rig_fix_scale},
        {"fit", "Fit a skeleton to a mesh from a few markers", command_rig_fit},
        {"bind", "Solve for new weights", command_rig_bind},
        {"bakeoff", "Run every weight solver side by side", command_rig_bakeoff},
        {0},
    };
    return cli_dispatch(commands, argc, argv);
}

int main(int argc, char **argv)
{
    static const struct command commands[] = {
        {"kernels", "List the kernels, and whether this CPU runs them", command_kernels},
        {"machine", "Show topology, ISA, caches and sources of noise", command_machine},
        {"verify", "Check kernels against the reference", command_verify},
        {"run", "Verify, measure, print a table and write results", command_run},
        {"explain", "Show where a kernel's time goes", command_explain},
        {"budget", "Find how many characters fit in a frame", command_budget},
        {"report", "Turn result files into plots and a page", command_report},
        {"export", "Write results for other tools", command_export},
        {"compare", "Decide whether a kernel got slower", command_compare},
        {"track", "Find the commits at which a kernel got slower", command_track},
        {"build", "Build the library of a commit, outside the working tree", command_build},
        {"survey", "Run one plan on many machines", command_survey},
        {"generate", "Write a generated rig as a rig folder", command_generate},
        {"info", "Show a rig's meshes, joints, clips and influences", command_info},
        {"convert", "Write any rig as a rig folder", command_convert},
        {"pose", "Write a rig's posed mesh", command_pose},
        {"rig", "Check, repair and weight rigs", command_rig},
        {0},
    };
    /* Characters only: numbers are read and written the same in every locale. */
    setlocale(LC_CTYPE, "");
    /* A file size limit is then a write error, and is cleaned up like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    g_set_prgname("skinlab");
    guard_start();
    cli_watch_output();

    if (argc == 3 && strcmp(argv[1], COUNTED_ARGUMENT) == 0)
        return counted_main(argv[2]);
    if (argc != 2 || strcmp(argv[1], "--version") != 0)
        return cli_dispatch(commands, argc, argv);
    puts("skinlab " SKINLAB_VERSION);
    return EXIT_FINE;
}
